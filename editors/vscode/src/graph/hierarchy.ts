import type { Construct, FunctionGraph } from "../protocol";
import { at } from "./lookup";

/** A block, a construct, or a run of neighbours that can be collapsed together. */
export interface Part {
  construct?: Construct;
  parent?: Part;
  children: Part[];
  /** The earliest block inside, and how many there are. */
  first: number;
  size: number;
}

/** No part has more children than this, so that opening one adds only a few nodes. */
const widestPart = 12;

function adopt(parent: Part, children: Part[]): Part {
  parent.children = children;
  for (const child of children) {
    child.parent = parent;
    parent.first = Math.min(parent.first, child.first);
    parent.size += child.size;
  }
  return parent;
}

function emptyPart(construct?: Construct): Part {
  return { construct, children: [], first: Infinity, size: 0 };
}

function groupIntoRuns(parts: Part[]): Part[] {
  if (parts.length <= widestPart) return parts;
  const runs: Part[] = [];
  for (let start = 0; start < parts.length; start += widestPart) {
    runs.push(adopt(emptyPart(), parts.slice(start, start + widestPart)));
  }
  return groupIntoRuns(runs);
}

/** The part of each block, from which `parent` leads up to the whole function. */
export function buildHierarchy(graph: FunctionGraph): Part[] {
  const root = emptyPart();
  const constructs = graph.constructs.map(emptyPart);
  const owner = (construct: number | null) => (construct === null ? root : at(constructs, construct));
  const finish = (part: Part) => adopt(part, groupIntoRuns(part.children.sort((a, b) => a.first - b.first)));

  const leaves = graph.blocks.map((block, first) => {
    const leaf: Part = { children: [], first, size: 1 };
    owner(block.construct).children.push(leaf);
    return leaf;
  });
  // Children follow their parents, so going backwards needs no recursion however deep they nest.
  for (let index = constructs.length - 1; index >= 0; index--) {
    const part = finish(at(constructs, index));
    if (part.size > 0) owner(at(graph.constructs, index).parent).children.push(part);
  }
  finish(root);
  return leaves;
}

export function blocksOf(part: Part): number[] {
  const blocks: number[] = [];
  const pending = [part];
  for (const next of pending) {
    if (next.children.length === 0) blocks.push(next.first);
    pending.push(...next.children);
  }
  return blocks.sort((a, b) => a - b);
}
