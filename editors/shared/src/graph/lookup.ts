import type { Block, FunctionGraph, Position, Range } from "../protocol";

export function at<T>(items: readonly T[], index: number): T {
  const item = items[index];
  if (item === undefined) throw new RangeError(`no item ${index} among ${items.length}`);
  return item;
}

export function compare(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

export function holds({ range }: { range: Range }, position: Position): boolean {
  return compare(range.start, position) <= 0 && compare(position, range.end) <= 0;
}

/** The block at `position`. Indentation belongs to its line, and a gap to the block above it. */
export function blockAt(graph: FunctionGraph, position: Position): number | undefined {
  if (position.line > graph.range.end.line) return undefined;
  const index = graph.blocks.findLastIndex(
    ({ range }, block) =>
      compare(range.start, position) <= 0 ||
      (range.start.line === position.line && graph.blocks[block - 1]?.range.end.line !== position.line),
  );
  return index < 0 ? undefined : index;
}

/** With those that stand-ins are for. */
export function blockCount(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + (block.omitted ?? 1), 0);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
