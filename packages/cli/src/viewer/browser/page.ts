import type { Box } from "./box";
import { details } from "./details";
import { element } from "./dom";
import { emphasisOf } from "./emphasis";
import type { Graph, Vertex } from "./graph";
import { Picture } from "./picture";
import { groupScope, moduleScope, vertexScope, type Scope } from "./scope";
import { searchField } from "./search";
import { NOTHING, type Selection, type Viewer } from "./state";
import { breadcrumbs, legend, themeSwitch, viewTools } from "./toolbar";
import { Viewport } from "./viewport";
import { WaveStepper } from "./waves";

/** Puts the parts of the page together, and keeps them in step with the scope and the selection. */
export class Page implements Viewer {
  readonly graph: Graph;
  readonly viewport = new Viewport(() => this.select(NOTHING));
  readonly search = searchField(this);
  readonly waves: WaveStepper;
  scope: Scope;
  selection = NOTHING;
  picture: Picture;
  readonly #crumbs = element("nav", "");
  readonly #panel = element("aside", "");
  /** By the number in each entry of the browser's history, what was on show there. */
  readonly #visits: { scope: Scope; selection: Selection }[] = [];
  #visit = 0;

  constructor(graph: Graph, allEdges: boolean) {
    this.graph = graph;
    this.waves = new WaveStepper(this);
    this.scope = moduleScope(graph, "");
    this.#panel.tabIndex = -1;
    this.#panel.ariaLabel = "Details";
    document.body.append(
      element("header", "", element("h1", "", "tfwalk"), this.#crumbs, this.search, themeSwitch()),
      element("main", "", this.viewport.window, legend()),
      this.#panel,
      element("footer", "", this.waves.bar, ...viewTools(this.viewport, allEdges)),
    );
    this.picture = this.#draw();
    this.select(NOTHING);
    history.replaceState(this.#visit, "");
    addEventListener("popstate", ({ state }) => {
      this.#visit = Number(state);
      const visit = this.#visits[this.#visit];
      if (visit !== undefined) this.#show(visit.scope, visit.selection);
    });
  }

  select(selection: Selection): void {
    const hadFocus = this.#panel.contains(document.activeElement);
    this.selection = selection;
    this.#visits[this.#visit] = { scope: this.scope, selection };
    this.picture.emphasise(emphasisOf(selection));
    this.waves.update();
    this.#panel.replaceChildren(...details(this));
    this.#panel.scrollTop = 0;
    if (hadFocus) this.#panel.focus();
  }

  enter(scope: Scope, selection = this.selection.kind === "wave" ? this.selection : NOTHING): void {
    history.pushState(++this.#visit, "");
    this.#show(scope, selection);
  }

  reveal(vertex: Vertex): void {
    const selection = { kind: "vertex", vertex } as const;
    if (this.scope.boxes.some(({ shape, vertices }) => shape === "vertex" && vertices[0] === vertex)) {
      this.select(selection);
      if (document.activeElement === this.search) this.picture.focus();
    } else if (vertex.kind === "module" && !vertex.bookkeeping) {
      this.enter(moduleScope(this.graph, vertex.module));
    } else {
      this.enter(vertexScope(this.graph, vertex), selection);
    }
  }

  activate(box: Box): void {
    const [vertex] = box.vertices;
    if (box.shape === "module") this.enter(moduleScope(this.graph, box.module));
    else if (box.shape === "group") this.enter(groupScope(box, this.scope));
    else if (vertex !== undefined) this.select({ kind: "vertex", vertex });
  }

  #show(scope: Scope, selection: Selection): void {
    this.scope = scope;
    this.picture = this.#draw();
    this.select(selection);
    this.picture.focus();
  }

  #draw(): Picture {
    this.#crumbs.replaceChildren(...breadcrumbs(this));
    this.#crumbs.scrollLeft = this.#crumbs.scrollWidth;
    return new Picture(this, this.viewport);
  }
}
