// What is to be drawn, before it has a layout. All its text is fit to show.
import type { Block, BlockLine, Edge, FunctionGraph, Position, Problem } from "../protocol";
import { keyIn, type View, type ViewBox, type ViewNode } from "./collapse";
import { legible } from "./escape";
import { parentIn } from "./hierarchy";
import { at, blockCount, counted } from "./lookup";
import { bodyRows, detailRow, type Row } from "./rows";

export type NodeState = "error" | "warning" | "dead" | "divergent" | "collapsed";

export interface DrawnNode {
  key: string;
  title: string;
  mark?: "return" | "kill" | "unreachable";
  rows: Row[];
  states: NodeState[];
  tooltip: string;
  position: Position;
}

export interface Arrow {
  from: number;
  to: number;
  /** An edge's kind, with a hyphen for its space, or "tree". */
  kind: string;
  state?: "error" | "dead";
  label: string;
  tooltip: string;
  position?: Position;
}

export interface Frame {
  kind: string;
  title: string;
  /** Of the part, if it can be collapsed. */
  key?: string;
  nodes: number[];
  frames: Frame[];
}

export interface Drawing {
  nodes: DrawnNode[];
  arrows: Arrow[];
  frames: Frame[];
}

/** The instructions of the blocks that are to show them. */
export type BlockTexts = ReadonlyMap<number, BlockLine[]>;

const longestTitle = 40;
const longestLabel = 24;
const longestTooltipLine = 300;
const mostDetails = 3;
const mostTooltipLines = 10;

function tooltipOf(lines: string[]): string {
  return lines
    .slice(0, mostTooltipLines)
    .map((line) => legible(line, longestTooltipLine))
    .join("\n");
}

function statesOf(blocks: Block[], problems: Problem[]): NodeState[] {
  const holding: Record<NodeState, boolean> = {
    error: blocks.some((block) => block.hasError),
    warning: problems.some(({ severity }) => severity === "warning"),
    dead: blocks.every((block) => !block.reachable),
    divergent: blocks.some((block) => block.reachable && block.uniform === false),
    collapsed: blockCount(blocks) > 1,
  };
  return (Object.keys(holding) as NodeState[]).filter((state) => holding[state]);
}

function collapsedTitle(graph: FunctionGraph, view: View, { part, first, blocks }: ViewNode): string {
  const { id } = at(graph.blocks, first);
  if (part?.construct) return part.key;
  if (part?.kind === "subtree") return `${id} and below`;
  if (view.structure === "flow") return `${id} to ${at(graph.blocks, at(blocks, blocks.length - 1)).id}`;
  return part ? `${id} and its siblings` : "the rest of the tree";
}

function drawNode(
  graph: FunctionGraph,
  view: View,
  node: ViewNode,
  problems: Problem[],
  texts: BlockTexts,
): DrawnNode {
  const block = at(graph.blocks, node.first);
  const blocks = node.blocks.map((one) => at(graph.blocks, one));
  const states = statesOf(blocks, problems);
  const messages = problems.map(({ message }) => message);
  const errors = problems.filter(({ severity }) => severity === "error");
  const common = { key: node.key, states, position: block.selectionRange.start };
  if (node.blocks.length > 1) {
    const title = collapsedTitle(graph, view, node);
    const counts = [
      counted(blockCount(blocks), "block"),
      ...(errors[0] ? [counted(errors.length, "error")] : []),
    ];
    const tooltip = tooltipOf([title, "Click to expand", ...messages]);
    return { ...common, title: legible(title, longestTitle), rows: [detailRow(counts.join(", "))], tooltip };
  }
  if (block.omitted) {
    const title = `${counted(block.omitted, "block")} ${node.first === 0 ? "above" : "below"}`;
    return { ...common, title, rows: [], tooltip: tooltipOf([title, "Click to go there", ...messages]) };
  }
  const facts = [`line ${common.position.line + 1}`, counted(block.instructions, "instruction")];
  if (states.includes("divergent")) facts.push("may be divergent");
  const invocations = block.invocations ? [`invocations: ${block.invocations}`] : [];
  // Most blocks are run by all, so only the others get a row.
  const parted = block.uniform === false ? invocations : [];
  const body = view.structure === "flow" ? bodyRows(texts.get(node.first) ?? [], errors) : [];
  return {
    ...common,
    title: legible(block.id, longestTitle),
    mark: block.exit === "branch" || block.exit === "unknown" ? undefined : block.exit,
    rows: [...[...block.roles.slice(0, mostDetails), ...parted].map(detailRow), ...body],
    tooltip: tooltipOf([block.id, ...block.roles, facts.join(", "), ...invocations, ...messages]),
  };
}

function drawNodes(graph: FunctionGraph, view: View, texts: BlockTexts): DrawnNode[] {
  const problems = view.nodes.map((): Problem[] => []);
  for (const problem of graph.problems) {
    if (problem.block !== null) at(problems, at(view.nodeOf, problem.block)).push(problem);
  }
  return view.nodes.map((node, index) => drawNode(graph, view, node, at(problems, index), texts));
}

function treeArrows(graph: FunctionGraph, view: View): Arrow[] {
  const parents = new Map<number, number>();
  graph.blocks.forEach((block, index) => {
    const parent = parentIn(view.structure, block);
    const to = at(view.nodeOf, index);
    if (parent !== null && view.nodeOf[parent] !== to) parents.set(to, at(view.nodeOf, parent));
  });
  return [...parents].map(([to, from]) => ({ from, to, kind: "tree", label: "", tooltip: "" }));
}

/** One arrow for edges of one kind between the same two nodes. */
function flowArrow(graph: FunctionGraph, view: View, edges: Edge[], errors: Map<Edge, Problem>): Arrow {
  const edge = edges.find(({ hasError }) => hasError) ?? at(edges, 0);
  const error = errors.get(edge);
  const [from, to] = [at(graph.blocks, edge.from), at(graph.blocks, edge.to)];
  const leavesBlock = at(view.nodes, at(view.nodeOf, edge.from)).blocks.length === 1;
  const conditions = leavesBlock ? edges.flatMap(({ labels }) => labels).join(", ") : "";
  const isLive = edges.some((one) => at(graph.blocks, one.from).reachable);
  return {
    from: at(view.nodeOf, edge.from),
    to: at(view.nodeOf, edge.to),
    kind: edge.kind.replace(" ", "-"),
    state: edge.hasError ? "error" : isLive ? undefined : "dead",
    label: [legible(conditions, longestLabel), error?.rule].filter(Boolean).join(": "),
    tooltip: tooltipOf([`${from.id} → ${to.id}`, conditions, error?.message ?? ""].filter(Boolean)),
    position: error?.range.start ?? from.range.end,
  };
}

function flowArrows(graph: FunctionGraph, view: View): Arrow[] {
  const errors = new Map<Edge, Problem>();
  for (const problem of graph.problems) {
    if (problem.edge !== null && problem.severity === "error")
      errors.set(at(graph.edges, problem.edge), problem);
  }
  const bundles = new Map<string, Edge[]>();
  for (const edge of graph.edges) {
    const [from, to] = [at(view.nodeOf, edge.from), at(view.nodeOf, edge.to)];
    if (from === to && at(view.nodes, from).blocks.length > 1) continue;
    const key = `${from} ${to} ${edge.kind}`;
    if (!bundles.get(key)?.push(edge)) bundles.set(key, [edge]);
  }
  return [...bundles.values()].map((edges) => flowArrow(graph, view, edges, errors));
}

function framesIn({ boxes }: ViewBox, offset: number): Frame[] {
  return boxes.map((box) => ({
    kind: box.part?.construct?.kind ?? "",
    title: box.part?.construct?.kind ?? "",
    key: box.part && box.part.size > 1 ? keyIn("flow", box.part.key) : undefined,
    nodes: box.nodes.map((node) => node + offset),
    frames: framesIn(box, offset),
  }));
}

/** The views side by side. Their nodes are numbered in that order. */
export function draw(graph: FunctionGraph, views: View[], texts: BlockTexts): Drawing {
  const drawing: Drawing = { nodes: [], arrows: [], frames: [] };
  for (const view of views) {
    const offset = drawing.nodes.length;
    const arrows = view.structure === "flow" ? flowArrows(graph, view) : treeArrows(graph, view);
    drawing.nodes.push(...drawNodes(graph, view, texts));
    for (const arrow of arrows)
      drawing.arrows.push({ ...arrow, from: arrow.from + offset, to: arrow.to + offset });
    drawing.frames.push(...framesIn(view.outermost, offset));
    if (views.length === 1) continue;
    const nodes = view.nodes.map((_, node) => node + offset);
    drawing.frames.push({ kind: "tree", title: view.structure, nodes, frames: [] });
  }
  return drawing;
}

/** Each before those inside it. */
export function allFrames({ frames }: { frames: Frame[] }): Frame[] {
  return frames.flatMap((frame) => [frame, ...allFrames(frame)]);
}
