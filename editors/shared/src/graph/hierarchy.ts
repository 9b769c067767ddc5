import type { Block, Construct, FunctionGraph } from "../protocol";
import { at } from "./lookup";

export type Structure = "flow" | "dominators" | "post-dominators";

/** A block, or what can be collapsed into one node: a construct, a subtree, or a run of neighbours. */
export interface Part {
  kind: "block" | "construct" | "subtree" | "run" | "function";
  /** Made of ids, so that it outlasts edits. */
  key: string;
  construct?: Construct;
  parent?: Part;
  children: Part[];
  /** The block that it starts with, and how many it has. */
  first: number;
  size: number;
}

export interface Hierarchy {
  structure: Structure;
  /** The part of each block, from which `parent` leads up to the whole function. */
  leaves: Part[];
}

/** No part has more children than this, so that opening one adds only a few nodes. */
const widestPart = 12;

export function parentIn(structure: Structure, block: Block): number | null {
  return structure === "post-dominators" ? block.ipdom : block.idom;
}

function partOf(kind: Part["kind"], key: string, children: Part[], construct?: Construct): Part {
  const size = children.reduce((sum, child) => sum + child.size, 0);
  const part: Part = { kind, key, construct, children, first: at(children, 0).first, size };
  for (const child of children) child.parent = part;
  return part;
}

function inRuns(parts: Part[]): Part[] {
  parts.sort((a, b) => a.first - b.first);
  if (parts.length <= widestPart) return parts;
  const runs: Part[] = [];
  for (let start = 0; start < parts.length; start += widestPart) {
    runs.push(partOf("run", `run ${at(parts, start).key}`, parts.slice(start, start + widestPart)));
  }
  return inRuns(runs);
}

/** Both return the outermost parts. They work from the inside out, with no recursion however deep parts nest. */
function nestInConstructs(graph: FunctionGraph, leaves: Part[]): Part[] {
  const outermost: Part[] = [];
  const members = graph.constructs.map((): Part[] => []);
  const membersOf = (construct: number | null) => (construct === null ? outermost : at(members, construct));
  for (const leaf of leaves) membersOf(at(graph.blocks, leaf.first).construct).push(leaf);
  for (const [index, construct] of [...graph.constructs.entries()].reverse()) {
    if (at(members, index).length === 0) continue;
    const key = `${construct.kind} ${at(graph.blocks, construct.first).id}`;
    membersOf(construct.parent).push(partOf("construct", key, inRuns(at(members, index)), construct));
  }
  return outermost;
}

/** Only whole subtrees with one parent are ever collapsed together, so what is left is still a tree. */
function nestInSubtrees(graph: FunctionGraph, structure: Structure, leaves: Part[]): Part[] {
  const topDown: number[] = [];
  const below = graph.blocks.map((): number[] => []);
  graph.blocks.forEach((block, index) => {
    const parent = parentIn(structure, block);
    (parent === null ? topDown : at(below, parent)).push(index);
  });
  const roots = [...topDown];
  for (const block of topDown) for (const child of at(below, block)) topDown.push(child);

  const parts = [...leaves];
  for (const block of topDown.reverse()) {
    const children = at(below, block).map((child) => at(parts, child));
    if (children.length === 0) continue;
    const key = `subtree ${at(graph.blocks, block).id}`;
    parts[block] = partOf("subtree", key, [at(leaves, block), ...inRuns(children)]);
  }
  return roots.map((root) => at(parts, root));
}

export function buildHierarchy(graph: FunctionGraph, structure: Structure): Hierarchy {
  const leaves = graph.blocks.map(({ id }, first): Part => ({
    kind: "block",
    key: id,
    children: [],
    first,
    size: 1,
  }));
  const outermost =
    structure === "flow" ? nestInConstructs(graph, leaves) : nestInSubtrees(graph, structure, leaves);
  // A stand-in is a node of its own, and never part of a run.
  const isStandIn = ({ kind, first }: Part) => kind === "block" && Boolean(at(graph.blocks, first).omitted);
  const parts = [...inRuns(outermost.filter((part) => !isStandIn(part))), ...outermost.filter(isStandIn)];
  partOf(
    "function",
    "function",
    parts.sort((a, b) => a.first - b.first),
  );
  return { structure, leaves };
}

export function blocksOf(part: Part): number[] {
  const blocks: number[] = [];
  const pending = [part];
  for (const next of pending) {
    if (next.kind === "block") blocks.push(next.first);
    pending.push(...next.children);
  }
  return blocks.sort((a, b) => a - b);
}

/** Innermost first. */
export function* ancestorsOf(part: Part): Generator<Part> {
  for (let above = part.parent; above; above = above.parent) yield above;
}
