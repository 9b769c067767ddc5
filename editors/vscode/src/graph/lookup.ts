import type { FunctionGraph, Position } from "../protocol";

export function at<T>(items: readonly T[], index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`no item ${index} among ${items.length}`);
  return item;
}

function isAfter(a: Position, b: Position): boolean {
  return a.line > b.line || (a.line === b.line && a.character > b.character);
}

export function holds({ range }: FunctionGraph, position: Position): boolean {
  return !isAfter(range.start, position) && !isAfter(position, range.end);
}

/** The block at `position`. Indentation belongs to its line, and a gap to the block above it. */
export function blockAt(graph: FunctionGraph, position: Position): number | undefined {
  if (position.line > graph.range.end.line) return undefined;
  const index = graph.blocks.findLastIndex(({ range }) => range.start.line <= position.line);
  return index < 0 ? undefined : index;
}
