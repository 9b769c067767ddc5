import { blocksOf, type Hierarchy, type Part, type Structure } from "./hierarchy";
import { at } from "./lookup";

/** One block, or several collapsed into one node. */
export interface ViewNode {
  /** Unique among the views of one function. */
  key: string;
  first: number;
  blocks: number[];
  /** None for what is outside the part that the view is of. */
  part?: Part;
}

export interface ViewBox {
  part?: Part;
  nodes: number[];
  boxes: ViewBox[];
}

export interface View {
  structure: Structure;
  nodes: ViewNode[];
  /** The node that stands for each block. */
  nodeOf: number[];
  outermost: ViewBox;
}

/** The keys of the parts that a person has opened or closed. */
export interface ByHand {
  opened: ReadonlySet<string>;
  closed: ReadonlySet<string>;
}

const untouched: ByHand = { opened: new Set(), closed: new Set() };

/** Graphviz slows sharply with the depth of its clusters. In a tree, this leaves room for what is below the focus. */
const deepestNesting = 24;

export function keyIn(structure: Structure, key: string): string {
  return `${structure} ${key}`;
}

/** Opens the parts around `focus`, innermost first, and then others, outermost first. */
function chooseOpenParts(
  { structure, leaves }: Hierarchy,
  focus: number,
  budget: number,
  { opened }: ByHand,
) {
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

  const deepest = structure === "flow" ? deepestNesting : Infinity;
  const highest = leaves.length <= budget ? deepest : deepestNesting;
  let top = at(leaves, focus);
  while (top.parent && open.size < highest && tryOpen(top.parent)) top = top.parent;

  const pending = [{ part: top, depth: 0 }];
  for (const { part, depth } of pending) {
    if (part.kind === "block") continue;
    if (!open.has(part) && depth < deepest) {
      if (!tryOpen(part) && opened.has(keyIn(structure, part.key))) open.add(part);
    }
    if (open.has(part)) pending.push(...part.children.map((child) => ({ part: child, depth: depth + 1 })));
  }
  return { top, open };
}

/**
 * Shows the block `focus`, and as much else as fits in `budget` nodes, besides what was opened by hand. Where even the
 * parts around it do not fit, more nodes stand for all that is outside.
 */
export function collapse(hierarchy: Hierarchy, focus: number, budget: number, byHand = untouched): View {
  const { structure, leaves } = hierarchy;
  const { top, open } = chooseOpenParts(hierarchy, focus, budget, byHand);
  const view: View = {
    structure,
    nodes: [],
    nodeOf: leaves.map(() => -1),
    outermost: { nodes: [], boxes: [] },
  };

  const addNode = (box: ViewBox, key: string, blocks: number[], part?: Part) => {
    if (blocks.length === 0) return;
    for (const block of blocks) view.nodeOf[block] = view.nodes.length;
    box.nodes.push(view.nodes.length);
    view.nodes.push({ key: keyIn(structure, key), first: part?.first ?? at(blocks, 0), blocks, part });
  };
  const place = (box: ViewBox, part: Part) => {
    if (!open.has(part) || byHand.closed.has(keyIn(structure, part.key))) {
      const shown = part.size === 1 ? at(leaves, part.first) : part;
      addNode(box, shown.key, blocksOf(shown), shown);
      return;
    }
    const inner: ViewBox = part.construct ? { part, nodes: [], boxes: [] } : box;
    if (inner !== box) box.boxes.push(inner);
    for (const child of part.children) place(inner, child);
  };
  place(view.outermost, top);

  const outside = view.nodeOf.flatMap((node, block) => (node < 0 ? [block] : []));
  // Split in two, the rest of a tree would have edges both ways.
  const isBefore = (block: number) => structure !== "flow" || block < top.first;
  addNode(view.outermost, "before", outside.filter(isBefore));
  addNode(
    view.outermost,
    "after",
    outside.filter((block) => !isBefore(block)),
  );
  return view;
}
