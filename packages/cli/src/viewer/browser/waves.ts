import { button, element, named, tool } from "./dom";
import { NOTHING, type Viewer } from "./state";
import { count } from "./words";

const MILLISECONDS_A_WAVE = 900;

/** Steps through the waves of the walk or the apply, by hand or by itself. Wave 0 stands for them all. */
export class WaveStepper {
  readonly #viewer: Viewer;
  readonly #slider = named("Wave", element("input", ""));
  readonly #status = element("output", "status");
  readonly #play = button("tool play", () => this.#toggle(), "Play");
  readonly bar = element(
    "div",
    "waves",
    this.#play,
    tool("Previous wave", "‹", () => this.step(-1)),
    this.#slider,
    tool("Next wave", "›", () => this.step(1)),
    this.#status,
  );
  #timer: number | undefined;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    Object.assign(this.#slider, { type: "range", min: 0, max: viewer.graph.lastWave });
    this.#slider.addEventListener("input", () => this.step(0));
  }

  step(waves: number): void {
    this.#stop();
    this.#show(this.#slider.valueAsNumber + waves);
  }

  update(): void {
    const { selection, graph } = this.#viewer;
    const wave = selection.kind === "wave" ? selection.wave : 0;
    this.#slider.valueAsNumber = wave;
    this.#status.textContent = wave === 0 ? count(graph.lastWave, "wave") : `Wave ${wave} of ${graph.lastWave}`;
    if (wave === 0 || wave === graph.lastWave) this.#stop();
  }

  #show(asked: number): void {
    const wave = Math.min(asked, this.#viewer.graph.lastWave);
    this.#viewer.select(wave <= 0 ? NOTHING : { kind: "wave", wave });
  }

  #toggle(): void {
    if (this.#timer !== undefined) {
      this.#stop();
      return;
    }
    const advance = (): void => this.#show((this.#slider.valueAsNumber % this.#viewer.graph.lastWave || 0) + 1);
    this.#timer = setInterval(advance, MILLISECONDS_A_WAVE);
    this.#play.textContent = "Pause";
    advance();
  }

  #stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#play.textContent = "Play";
  }
}
