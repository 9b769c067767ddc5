import type { FunctionGraph } from "../protocol";
import type { View } from "./collapse";
import { parentIn } from "./hierarchy";
import { at } from "./lookup";
import type { Highlight } from "./messages";

type Relations = Pick<Highlight, "current" | "dominating" | "dominated">;

function relationsIn(graph: FunctionGraph, view: View, block: number): Relations {
  const parents = graph.blocks.map((one) => parentIn(view.structure, one));
  const children = parents.map((): number[] => []);
  for (const [child, parent] of parents.entries()) if (parent !== null) at(children, parent).push(child);

  const above: number[] = [];
  for (let parent = at(parents, block); parent !== null; parent = at(parents, parent)) above.push(parent);
  const below = [block];
  for (const parent of below) for (const child of at(children, parent)) below.push(child);

  const current = at(view.nodeOf, block);
  const nodesOf = (blocks: number[]) =>
    [...new Set(blocks.map((one) => at(view.nodeOf, one)))].filter((node) => node !== current);
  const dominating = nodesOf(above);
  return {
    current: [current],
    dominating,
    dominated: nodesOf(below).filter((node) => !dominating.includes(node)),
  };
}

/** The nodes that hold the block, its dominators and what it dominates; in that tree, its post-dominators. */
export function relations(graph: FunctionGraph, views: View[], block: number | undefined): Relations {
  const all: Relations = { current: [], dominating: [], dominated: [] };
  if (block === undefined) return all;
  let offset = 0;
  for (const view of views) {
    const found = relationsIn(graph, view, block);
    for (const relation of ["current", "dominating", "dominated"] as const) {
      all[relation].push(...found[relation].map((node) => node + offset));
    }
    offset += view.nodes.length;
  }
  return all;
}
