// The text inside a node.
import type { BlockLine, Position, Problem, Word } from "../protocol";
import { legible } from "./escape";
import { compare, counted } from "./lookup";

export interface Row {
  kind: "detail" | "code" | "faulty-code" | "message";
  /** With their spaces. */
  words: Word[];
  position?: Position;
}

const longestRow = 64;
const messageWidth = 44;
const mostMessageRows = 3;
const mostMessages = 2;

export function textOf({ words }: Row): string {
  return words.map(([text]) => text).join("");
}

export function detailRow(text: string): Row {
  return { kind: "detail", words: [[legible(text, longestRow), "plain"]] };
}

function codeRow({ words, position, hasError }: BlockLine): Row {
  const shown: Word[] = [];
  let room = longestRow;
  for (const [index, [text, colour]] of words.entries()) {
    const isJoined = index === 0 || text === "|" || words[index - 1]?.[0] === "|";
    const spaced = isJoined ? text : ` ${text}`;
    const needed = spaced.length + (index < words.length - 1 ? 1 : 0);
    shown.push([legible(needed > room ? `${spaced}…` : spaced, room), colour]);
    if (needed > room) break;
    room -= spaced.length;
  }
  return { kind: hasError ? "faulty-code" : "code", words: shown, position };
}

function messageRows({ message, range }: Problem): Row[] {
  const wrapper = new RegExp(`\\S.{0,${messageWidth - 1}}(?= |$)|\\S{${messageWidth}}`, "g");
  const lines = legible(message, 2 * messageWidth * mostMessageRows).match(wrapper) ?? [];
  const kept = [...lines.slice(0, mostMessageRows - 1), lines.slice(mostMessageRows - 1).join(" ")];
  return kept
    .filter((line) => line !== "")
    .map((line) => ({
      kind: "message",
      words: [[legible(line, messageWidth), "plain"]],
      position: range.start,
    }));
}

/** A block's instructions, with each error's message below the one that it is about. */
export function bodyRows(lines: BlockLine[], errors: Problem[]): Row[] {
  const pending = errors.slice(0, mostMessages);
  const rows: Row[] = [];
  for (const line of lines) {
    while (pending[0] && compare(pending[0].range.start, line.position) < 0) {
      rows.push(...pending.splice(0, 1).flatMap(messageRows));
    }
    if (line.omittedBefore > 0) rows.push(detailRow(`… ${counted(line.omittedBefore, "more instruction")}`));
    rows.push(codeRow(line));
  }
  return [...rows, ...pending.flatMap(messageRows)];
}
