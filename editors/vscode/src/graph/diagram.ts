import type { Graph } from "@viz-js/viz";
import type { EdgeKind, FunctionGraph } from "../protocol";
import type { View, ViewBox } from "./collapse";
import { describeNode } from "./describe";
import { escapeLabel } from "./escape";
import { at } from "./lookup";

export type Mode = "flow" | "dominators";

interface Arrow {
  from: number;
  to: number;
  kind: EdgeKind | "dominates";
}

type Subgraph = NonNullable<Graph["subgraphs"]>[number];

// Graphviz knows Courier's widths, which are those of most editor fonts.
const fontname = "Courier";

/** Also the id of the node's SVG element. */
export function nodeName(node: number): string {
  return `node-${node}`;
}

function arrowsBetweenBlocks(graph: FunctionGraph, mode: Mode): Arrow[] {
  if (mode === "flow") return graph.edges;
  return graph.blocks.flatMap(({ idom }, to) =>
    idom === null ? [] : [{ from: idom, to, kind: "dominates" }],
  );
}

function edges(graph: FunctionGraph, view: View, mode: Mode): Graph["edges"] {
  const distinct = new Map<string, Arrow & { reachable: boolean }>();
  for (const arrow of arrowsBetweenBlocks(graph, mode)) {
    const from = at(view.nodeOf, arrow.from);
    const to = at(view.nodeOf, arrow.to);
    if (from === to && at(view.nodes, from).blocks.length > 1) continue;
    const key = `${from} ${to} ${arrow.kind}`;
    const reachable = at(graph.blocks, arrow.from).reachable || distinct.get(key)?.reachable === true;
    distinct.set(key, { from, to, kind: arrow.kind, reachable });
  }
  return [...distinct.values()].map(({ from, to, kind, reachable }) => {
    // Laid out forwards, a back edge keeps its loop's header on top.
    const backwards = kind === "back edge";
    const declared = kind.startsWith("declared");
    return {
      tail: nodeName(backwards ? to : from),
      head: nodeName(backwards ? from : to),
      attributes: {
        class: kind.replace(" ", "-") + (reachable ? "" : " dead"),
        dir: backwards ? "back" : "forward",
        arrowhead: declared ? "empty" : "normal",
        weight: declared || backwards ? 1 : 4,
      },
    };
  });
}

function nodes(graph: FunctionGraph, view: View): Graph["nodes"] {
  return view.nodes.map((node, index) => {
    const { title, details, classes } = describeNode(graph, node);
    const lines = details.map((line) => `<br/><font point-size="9">${escapeLabel(line)}</font>`);
    const label = { html: escapeLabel(title) + lines.join("") };
    return { name: nodeName(index), attributes: { id: nodeName(index), class: classes.join(" "), label } };
  });
}

function clusters({ boxes }: ViewBox, prefix: string): Subgraph[] {
  return boxes.map((box, index) => ({
    name: `${prefix}_${index}`,
    graphAttributes: box.construct && {
      class: box.construct.kind,
      label: box.construct.kind,
      labeljust: "l",
      // A continue construct has most of its edges at the top.
      labelloc: box.construct.kind === "continue" ? "b" : "t",
      style: "rounded",
      fontname,
      fontsize: 9,
      margin: 10,
    },
    nodes: box.nodes.map((node) => ({ name: nodeName(node) })),
    subgraphs: clusters(box, `${prefix}_${index}`),
  }));
}

/** Graphviz's input. It carries classes and no colours, which the style sheet takes from the theme. */
export function diagram(graph: FunctionGraph, view: View, mode: Mode): Graph {
  return {
    graphAttributes: { bgcolor: "transparent", fontname, nodesep: 0.25, ranksep: 0.3, newrank: true },
    nodeAttributes: {
      shape: "box",
      style: "rounded",
      fontname,
      fontsize: 12,
      height: 0.35,
      margin: "0.12,0.06",
    },
    edgeAttributes: { arrowsize: 0.65 },
    nodes: nodes(graph, view),
    edges: edges(graph, view, mode),
    subgraphs: mode === "flow" ? clusters(view.outermost, "cluster") : [],
  };
}
