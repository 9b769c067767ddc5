import { collapse } from "../../src/graph/collapse";
import { draw, type Drawing } from "../../src/graph/drawing";
import { buildHierarchy, type Structure } from "../../src/graph/hierarchy";
import type { Block, Construct, Edge, FunctionGraph, Range } from "../../src/protocol";

function lines(first: number, last: number): Range {
  return { start: { line: first, character: 4 }, end: { line: last, character: 30 } };
}

/** Block n takes lines 2n + 1 and 2n + 2. */
export function graphOf(
  blocks: Partial<Block>[],
  constructs: Construct[] = [],
  edges: Partial<Edge>[] = [],
): FunctionGraph {
  return {
    function: "%main",
    range: lines(0, 2 * blocks.length + 1),
    constructs,
    edges: edges.map((edge) => ({ from: 0, to: 0, kind: "internal", labels: [], hasError: false, ...edge })),
    errors: 0,
    problems: [],
    functions: [],
    blocks: blocks.map((block, index) => ({
      id: `%b${index}`,
      range: lines(2 * index + 1, 2 * index + 2),
      selectionRange: lines(2 * index + 1, 2 * index + 1),
      reachable: true,
      hasError: false,
      idom: index === 0 ? null : index - 1,
      ipdom: null,
      exit: "branch",
      construct: null,
      roles: [],
      instructions: 2,
      ...block,
    })),
  };
}

export function measure(text: string): number {
  return 0.6 * text.length;
}

export function drawn(
  graph: FunctionGraph,
  { structure = "flow", budget = Infinity }: { structure?: Structure; budget?: number } = {},
): Drawing {
  return draw(graph, [collapse(buildHierarchy(graph, structure), 0, budget)], new Map());
}

export function times<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

export const smallLoop = graphOf(
  [
    { id: "%entry", ipdom: 1 },
    { id: "%header", construct: 0, ipdom: 3 },
    { id: "%latch", construct: 1, hasError: true, ipdom: 1 },
    { id: "%done", idom: 1, roles: ["merge of %header"] },
    { id: "%lost", idom: null, reachable: false },
  ],
  [
    { kind: "loop", first: 1, header: 1, parent: null },
    { kind: "continue", first: 2, header: 1, parent: 0 },
  ],
  [
    { from: 0, to: 1, kind: "entry" },
    { from: 1, to: 2, kind: "continue" },
    { from: 1, to: 3, kind: "break" },
    { from: 1, to: 3, kind: "declared merge" },
    { from: 2, to: 1, kind: "back edge" },
    { from: 4, to: 3, kind: "internal" },
  ],
);

export function wideSwitch(cases: number): FunctionGraph {
  return graphOf(
    [{ construct: 0 }, ...times(cases, (index) => ({ construct: index + 1, idom: 0 })), { idom: 0 }],
    [
      { kind: "switch", first: 0, header: 0, parent: null },
      ...times<Construct>(cases, (index) => ({ kind: "case", first: index + 1, header: 0, parent: 0 })),
    ],
    times<Partial<Edge>[]>(cases, (index) => [
      { from: 0, to: index + 1, kind: "entry" },
      { from: index + 1, to: cases + 1, kind: "break" },
    ]).flat(),
  );
}

export function chain(length: number): FunctionGraph {
  const edges = times<Partial<Edge>>(length - 1, (from) => ({ from, to: from + 1, kind: "internal" }));
  return graphOf(
    times(length, () => ({})),
    [],
    edges,
  );
}

/** Trees from the first block and from the last, with deep runs and wide fans that take no notice of the text's order. */
export function randomTree(size: number, seed: number): FunctionGraph {
  let state = seed;
  const below = (limit: number) => (state = (state * 48271) % 0x7fffffff) % limit;
  const earlier = (index: number) =>
    [index - 1, index - 1, below(index), below(Math.min(index, 3))][below(4)] ?? 0;
  const last = size - 1;
  return graphOf(
    times(size, (index) => ({
      idom: index === 0 ? null : earlier(index),
      ipdom: index === last ? null : last - earlier(last - index),
    })),
  );
}

/** The headers, outermost first, and then their merge blocks, innermost first. */
export function nestedSelections(depth: number): FunctionGraph {
  const enclosing = (level: number) => (level === 0 ? null : level - 1);
  const mergeOf = (level: number) => 2 * depth - 1 - level;
  return graphOf(
    [
      ...times(depth, (construct) => ({ construct })),
      ...times(depth, (index) => ({ construct: enclosing(depth - 1 - index) })),
    ],
    times(depth, (level) => ({ kind: "selection", first: level, header: level, parent: enclosing(level) })),
    [
      ...chain(2 * depth).edges,
      ...times<Partial<Edge>>(depth, (from) => ({ from, to: mergeOf(from), kind: "merge" })),
    ],
  );
}
