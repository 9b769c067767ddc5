import { collapse, type View } from "../src/graph/collapse";
import { diagram, type Mode } from "../src/graph/diagram";
import { at, blockAt } from "../src/graph/lookup";
import type { Block, FunctionGraph, Position } from "../src/protocol";
import type { Layout } from "./layout";
import { annotate, markCurrent, showDrawing, showNotice } from "./picture";
import type { Viewport } from "./viewport";

export interface Scene {
  uri: string;
  graph: FunctionGraph;
  cursor: Position;
  mode: Mode;
}

interface Painted {
  scene: Scene;
  view: View;
  /** The block that the view was opened around, and Graphviz's input. */
  focus: number;
  source: string;
}

const largestWholeFunction = 400;

/** Nodes to draw. Each smaller budget is for when Graphviz cannot manage the one before. */
function budgetsFor({ blocks }: FunctionGraph): number[] {
  const collapsed = [60, 15];
  return blocks.length <= largestWholeFunction ? [largestWholeFunction, ...collapsed] : collapsed;
}

function sameSubject(a: Scene, b: Scene): boolean {
  return a.uri === b.uri && a.graph.function === b.graph.function && a.mode === b.mode;
}

/** Brings the page up to date, skipping the scenes that are superseded while it works. */
export class Painter {
  private painted: Painted | undefined;
  private wanted: Scene | string | undefined;
  private queue = Promise.resolve();

  constructor(
    private readonly layout: Layout,
    private readonly viewport: Viewport,
    private readonly open: (block: Block) => void,
  ) {}

  /** Shows a scene, or a notice in its place. */
  show(wanted: Scene | string): void {
    this.wanted = wanted;
    this.queue = this.queue
      .then(async () => {
        if (wanted !== this.wanted) return;
        if (typeof wanted === "string") this.clear(wanted);
        else await this.paint(wanted);
      })
      .catch((error: unknown) => {
        this.clear(`The graph cannot be drawn: ${error instanceof Error ? error.message : String(error)}`);
      });
  }

  private clear(notice: string): void {
    this.painted = undefined;
    showNotice(notice);
  }

  private async paint(scene: Scene): Promise<void> {
    const before = this.painted && sameSubject(this.painted.scene, scene) ? this.painted : undefined;
    const current = blockAt(scene.graph, scene.cursor);
    const focus = chooseFocus(scene.graph, current, before);
    const unchanged = before?.scene.graph === scene.graph && before.focus === focus;
    this.painted = unchanged ? before : await this.draw(scene, focus);
    if (!before) this.viewport.fitReadably();
    const element = markCurrent(current === undefined ? undefined : this.painted.view.nodeOf[current]);
    if (element) this.viewport.reveal(element);
  }

  private async draw(scene: Scene, focus: number): Promise<Painted> {
    let failure = "";
    for (const budget of budgetsFor(scene.graph)) {
      const view = collapse(scene.graph, focus, budget);
      const input = diagram(scene.graph, view, scene.mode);
      const source = JSON.stringify(input);
      if (source !== this.painted?.source) {
        const result = await this.layout.run(input);
        if ("error" in result) {
          failure = result.error;
          continue;
        }
        showDrawing(result.svg);
      }
      annotate(scene.graph, view, this.open);
      return { scene, view, focus, source };
    }
    throw new Error(failure);
  }
}

/** Keeps what is open while the cursor stays in sight, so that the picture holds still. */
function chooseFocus(graph: FunctionGraph, current: number | undefined, before: Painted | undefined): number {
  if (before?.scene.graph.blocks.length !== graph.blocks.length) return current ?? 0;
  if (current === undefined) return before.focus;
  const { nodes, nodeOf } = before.view;
  return at(nodes, at(nodeOf, current)).blocks.length === 1 ? before.focus : current;
}
