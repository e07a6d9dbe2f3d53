import { addressOf, placeAt, selectionAt } from "./address";
import { arrowsOf, type Arrow } from "./arrows";
import { keyOf, namedIn, type Box } from "./box";
import { details } from "./details";
import { element } from "./dom";
import { emphasisOf } from "./emphasis";
import { focusPicture } from "./focus";
import type { Graph, Vertex } from "./graph";
import { Picture } from "./picture";
import { firstPlace, modulePlace, type Place } from "./place";
import { scopeOf, type Scope } from "./scope";
import { searchField } from "./search";
import { NOTHING, type Selection, type Viewer } from "./state";
import { breadcrumbs, edgesSwitch, legend, panelSwitch, stepsSwitch, themeSwitch, viewTools } from "./toolbar";
import { Viewport } from "./viewport";
import { WaveStepper } from "./waves";

/** Puts the parts of the page together, and keeps them and the browser's address in step with the place and the selection. */
export class Page implements Viewer {
  readonly graph: Graph;
  readonly viewport = new Viewport(() => this.select(NOTHING));
  readonly search = searchField(this);
  readonly waves: WaveStepper;
  place!: Place;
  scope!: Scope;
  arrows: readonly Arrow[] = [];
  selection = NOTHING;
  #picture: Picture | undefined;
  /** The room for which the picture was laid out. */
  #room = "";
  readonly #steps = stepsSwitch(this);
  readonly #edges = edgesSwitch(() => this.#followAddress(true));
  readonly #crumbs = element("nav", "");
  readonly #panel = element("aside", "");

  constructor(graph: Graph, allEdges: boolean) {
    this.graph = graph;
    this.waves = new WaveStepper(this);
    this.#edges.checked = allEdges;
    this.#panel.tabIndex = -1;
    this.#panel.ariaLabel = "Details";
    document.body.append(
      element("header", "", element("h1", "", graph.title), this.#crumbs, this.search, themeSwitch(), panelSwitch()),
      element("main", "", this.viewport.window, legend()),
      this.#panel,
      element("footer", "", this.waves.bar, ...viewTools(this.viewport, this.#steps, this.#edges)),
    );
    if (!location.href.includes("#")) history.replaceState(null, "", addressOf(firstPlace(graph), NOTHING));
    this.#followAddress();
    addEventListener("popstate", () => this.#followAddress());
    new ResizeObserver(() => {
      if (JSON.stringify(this.viewport.room) !== this.#room) this.#draw().emphasise(emphasisOf(this));
    }).observe(this.viewport.window);
  }

  select(selection: Selection): void {
    // Typing a query, or stepping through the waves, makes one entry in the history.
    const goesOn = selection.kind === this.selection.kind && (selection.kind === "wave" || selection.kind === "search");
    this.#record(this.place, selection, goesOn);
    this.#showSelection(selection);
  }

  enter(place: Place, selection = this.selection.kind === "wave" ? this.selection : NOTHING): void {
    this.#record(place, selection, false);
    this.#showPlace(place);
    this.#showSelection(selection);
    if (document.activeElement !== this.#steps) focusPicture(this.viewport.sheet);
  }

  reveal(vertex: Vertex): void {
    const selection = { kind: "vertex", vertex } as const;
    const names = ({ boxes }: Scope): boolean => boxes.some((box) => namedIn(box).includes(vertex));
    const home = modulePlace(vertex.module, this.place);
    if (this.place.kind === "neighbours" && this.selection.kind !== "search") {
      this.enter({ kind: "neighbours", vertex }, selection);
    } else if (this.place.kind !== "neighbours" && names(this.scope)) {
      this.select(selection);
      if (document.activeElement === this.search) focusPicture(this.viewport.sheet);
    } else if (vertex.kind === "module" && !vertex.bookkeeping && !vertex.isMain) {
      this.enter(home);
    } else {
      this.enter(names(scopeOf(this.graph, home)) ? home : { kind: "neighbours", vertex }, selection);
    }
  }

  open(box: Box): void {
    const { place, scope } = this;
    if (box.shape === "module") this.enter(modulePlace(box.module, place));
    else if (place.kind === "module" && scope.boxes.includes(box))
      this.enter({ ...place, groups: [...place.groups, keyOf(box)] });
    else this.select({ kind: "group", box });
  }

  #record(place: Place, selection: Selection, replaces: boolean): void {
    const address = addressOf(place, selection);
    if (address !== (location.hash || "#")) history[replaces ? "replaceState" : "pushState"](null, "", address);
  }

  #followAddress(redraws = false): void {
    if (redraws) this.#picture = undefined;
    const place = placeAt(this.graph, location.hash);
    const isMissing = typeof place === "string";
    this.#showPlace(isMissing ? modulePlace("") : place);
    const selection: Selection = isMissing ? { kind: "missing", name: place } : selectionAt(this, location.hash);
    this.search.value = selection.kind === "search" ? selection.query : "";
    this.#showSelection(selection);
  }

  /** The same place keeps its picture, as the user has moved it. */
  #showPlace(place: Place): void {
    if (this.#picture !== undefined && addressOf(place, NOTHING) === addressOf(this.place, NOTHING)) return;
    this.place = place;
    this.scope = scopeOf(this.graph, place);
    this.arrows = arrowsOf(this.graph, this.scope, this.#edges.checked);
    this.#steps.checked = place.kind !== "module" || place.allSteps;
    this.#crumbs.replaceChildren(...breadcrumbs(this));
    this.#crumbs.querySelector(".crumb:last-child")?.scrollIntoView({ inline: "end", block: "nearest" });
    const below = this.scope.trail.slice(1).slice(-1);
    document.title = [...below.map(({ title }) => title), this.graph.title, "tfwalk"].join(" · ");
    this.#draw();
  }

  #draw(): Picture {
    this.#room = JSON.stringify(this.viewport.room);
    this.#picture = new Picture(this, this.viewport);
    return this.#picture;
  }

  #showSelection(selection: Selection): void {
    const hadFocus = this.#panel.contains(document.activeElement);
    this.selection = selection;
    this.#picture?.emphasise(emphasisOf(this));
    this.waves.update();
    this.#panel.replaceChildren(...details(this));
    this.#panel.scrollTop = 0;
    if (hadFocus) this.#panel.focus();
  }
}
