/** Reads a bare number, or the one after "line" in a message pasted from spirv-val. */
export function parseInstructionNumber(text: string): number | undefined {
  const match = /^\s*(\d{1,9})\s*$/.exec(text) ?? /\bline (\d{1,9})\b/.exec(text);
  const number = Number(match?.[1]);
  return number >= 1 ? number : undefined;
}
