// The sizes of a node's parts, in pixels, for both the layout and the picture.
import type { DrawnNode } from "./drawing";
import { textOf, type Row } from "./rows";

/** The width of a text in the editor's font at a size of 1. */
export type Measure = (text: string) => number;

export const padding = 8;
export const titleFont = 13;
export const titleHeight = 22;
export const smallFont = 10.5;
/** At the title's right, for the triangle that shows dominance. */
export const signWidth = 14;
const codeFont = 12;

export function rowFont({ kind }: Row): number {
  return kind === "detail" ? smallFont : codeFont;
}

export function rowHeight(row: Row): number {
  return Math.ceil(rowFont(row) * 1.3);
}

export function markWidth({ mark }: DrawnNode, measure: Measure): number {
  return mark ? measure(mark) * smallFont + padding : 0;
}

export function sizeOf(node: DrawnNode, measure: Measure): { width: number; height: number } {
  const title =
    measure(node.title) * titleFont + (node.mark ? padding + markWidth(node, measure) : 0) + signWidth;
  const rows = node.rows.map((row) => measure(textOf(row)) * rowFont(row));
  const body = node.rows.reduce((sum, row) => sum + rowHeight(row), 0);
  return {
    width: Math.ceil(Math.max(title, ...rows)) + 2 * padding,
    height: titleHeight + (body > 0 ? body + padding : 0),
  };
}
