import { element, named, tool } from "./dom";
import { NOTHING, type Viewer } from "./state";
import { count } from "./words";

/** Steps through the waves of the walk. Wave 0 stands for the whole walk. */
export class WaveStepper {
  readonly #viewer: Viewer;
  readonly #slider = named("Wave", element("input", ""));
  readonly #status = element("output", "status");
  readonly bar = element(
    "div",
    "waves",
    tool("Previous wave", "‹", () => this.step(-1)),
    this.#slider,
    tool("Next wave", "›", () => this.step(1)),
    this.#status,
  );

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    Object.assign(this.#slider, { type: "range", min: 0, max: viewer.graph.lastWave });
    this.#slider.addEventListener("input", () => this.step(0));
  }

  step(waves: number): void {
    this.#slider.stepUp(waves);
    const wave = this.#slider.valueAsNumber;
    this.#viewer.select(wave === 0 ? NOTHING : { kind: "wave", wave });
  }

  update(): void {
    const { selection, graph } = this.#viewer;
    const wave = selection.kind === "wave" ? selection.wave : 0;
    this.#slider.valueAsNumber = wave;
    this.#status.textContent = wave === 0 ? count(graph.lastWave, "wave") : `Wave ${wave} of ${graph.lastWave}`;
  }
}
