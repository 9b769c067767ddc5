import type { Construct, FunctionGraph } from "../protocol";
import { blocksOf, buildHierarchy, type Part } from "./hierarchy";
import { at } from "./lookup";

/** One block, or several collapsed into one node. */
export interface ViewNode {
  blocks: number[];
  /** Set when the blocks are exactly this construct. */
  construct?: Construct;
}

export interface ViewBox {
  construct?: Construct;
  nodes: number[];
  boxes: ViewBox[];
}

export interface View {
  nodes: ViewNode[];
  /** The node that stands for each block. */
  nodeOf: number[];
  outermost: ViewBox;
}

/** Graphviz slows sharply with the depth of its clusters. */
const deepestNesting = 24;

/** Opens the parts around `focus`, innermost first, and then others, outermost first. */
function chooseOpenParts(focus: Part, budget: number): { top: Part; open: Set<Part> } {
  const open = new Set<Part>();
  let nodes = 1;
  const tryOpen = (part: Part) => {
    const fits = nodes + part.children.length - 1 <= budget;
    if (fits) {
      open.add(part);
      nodes += part.children.length - 1;
    }
    return fits;
  };

  let top = focus;
  while (top.parent && open.size < deepestNesting && tryOpen(top.parent)) top = top.parent;

  const pending = [{ part: top, depth: 0 }];
  for (const { part, depth } of pending) {
    if (part.children.length === 0) continue;
    if (open.has(part) || (depth < deepestNesting && tryOpen(part))) {
      pending.push(...part.children.map((child) => ({ part: child, depth: depth + 1 })));
    }
  }
  return { top, open };
}

/**
 * Shows the block `focus`, and as much else as fits in `budget` nodes. Where even the constructs
 * around it do not fit, two more nodes stand for all that is before and after.
 */
export function collapse(graph: FunctionGraph, focus: number, budget: number): View {
  const { top, open } = chooseOpenParts(at(buildHierarchy(graph), focus), budget);
  const view: View = { nodes: [], nodeOf: graph.blocks.map(() => -1), outermost: { nodes: [], boxes: [] } };

  const addNode = (box: ViewBox, node: ViewNode) => {
    if (node.blocks.length === 0) return;
    for (const block of node.blocks) view.nodeOf[block] = view.nodes.length;
    box.nodes.push(view.nodes.length);
    view.nodes.push(node);
  };
  const place = (box: ViewBox, part: Part) => {
    if (!open.has(part)) {
      addNode(box, { blocks: blocksOf(part), construct: part.construct });
      return;
    }
    const inner: ViewBox = part.construct ? { construct: part.construct, nodes: [], boxes: [] } : box;
    if (inner !== box) box.boxes.push(inner);
    for (const child of part.children) place(inner, child);
  };
  place(view.outermost, top);

  const outside = view.nodeOf.flatMap((node, block) => (node < 0 ? [block] : []));
  addNode(view.outermost, { blocks: outside.filter((block) => block < top.first) });
  addNode(view.outermost, { blocks: outside.filter((block) => block > top.first) });
  return view;
}
