import type { Graph } from "@viz-js/viz";
import type { FunctionGraph, Range } from "../protocol";
import { collapse, type View } from "./collapse";
import { counted, describeNode } from "./describe";
import { diagram, type Mode } from "./diagram";
import { at } from "./lookup";

export interface Drawing {
  diagram: Graph;
  summary: string;
  nodes: { title: string; tooltip: string; target: Range }[];
  /** The node that holds the cursor. */
  current?: number;
}

/** All that the page needs. It stays small, since megabytes take seconds to reach a webview. */
export interface Scene {
  /** The page keeps its pan and zoom while this stays the same. */
  subject: string;
  function: string;
  /** Each is collapsed further, for when Graphviz cannot manage the one before. */
  drawings: Drawing[];
}

const largestWholeFunction = 400;
const collapsedBudgets = [60, 15];

function draw(graph: FunctionGraph, view: View, mode: Mode, current: number | undefined): Drawing {
  const hidden = view.nodes.reduce((sum, { blocks }) => sum + (blocks.length > 1 ? blocks.length : 0), 0);
  const collapsed = hidden > 0 ? `, ${hidden.toLocaleString("en")} collapsed` : "";
  return {
    diagram: diagram(graph, view, mode),
    summary: counted(graph.blocks.length, "block") + collapsed,
    nodes: view.nodes.map((node) => {
      const { title, tooltip } = describeNode(graph, node);
      return { title, tooltip, target: at(graph.blocks, at(node.blocks, 0)).selectionRange };
    }),
    current: current === undefined ? undefined : view.nodeOf[current],
  };
}

/** Remembers what is open, so that the picture holds still while the cursor stays in sight. */
export class SceneComposer {
  private subject = "";
  private readonly focusAtBudget = new Map<number, number>();

  compose(uri: string, graph: FunctionGraph, mode: Mode, current: number | undefined): Scene {
    const subject = JSON.stringify([uri, graph.function, mode]);
    if (subject !== this.subject) this.focusAtBudget.clear();
    this.subject = subject;
    const whole = graph.blocks.length <= largestWholeFunction ? [largestWholeFunction] : [];
    const drawings = [...whole, ...collapsedBudgets].map((budget) =>
      draw(graph, this.viewShowing(graph, current, budget), mode, current),
    );
    return { subject, function: graph.function, drawings };
  }

  private viewShowing(graph: FunctionGraph, current: number | undefined, budget: number): View {
    const focus = Math.min(this.focusAtBudget.get(budget) ?? 0, graph.blocks.length - 1);
    const view = collapse(graph, focus, budget);
    if (current === undefined || at(view.nodes, at(view.nodeOf, current)).blocks.length === 1) return view;
    this.focusAtBudget.set(budget, current);
    return collapse(graph, current, budget);
  }
}
