import type { FunctionGraph, Position, Problem } from "../protocol";
import { legible } from "./escape";
import { at, compare, counted, holds } from "./lookup";
import type { ProblemCard, Scene, Step } from "./messages";

const longestMessage = 600;
const mostCards = 3;

function ofSeverity({ problems }: FunctionGraph, severity: Problem["severity"]): Problem[] {
  return problems
    .filter((one) => one.severity === severity)
    .sort((a, b) => compare(a.range.start, b.range.start));
}

export function tally(graph: FunctionGraph): Scene["tally"] {
  if (graph.errors > 0) return { text: counted(graph.errors, "error"), severity: "error" };
  if (graph.problems.length > 0)
    return { text: counted(graph.problems.length, "warning"), severity: "warning" };
  return { text: "No errors", severity: "none" };
}

/** The file's next or previous error, or once there is none, warning. It goes round at the ends. */
export function problemFrom(graph: FunctionGraph, cursor: Position, step: Step): Problem | undefined {
  const all = ofSeverity(graph, graph.errors > 0 ? "error" : "warning");
  if (step < 0) all.reverse();
  return all.find(({ range }) => step * compare(range.start, cursor) > 0) ?? all[0];
}

/** Those at the cursor, or else on its line, or else the first in its block. */
export function problemsAt(
  { problems }: FunctionGraph,
  cursor: Position,
  block: number | undefined,
): Problem[] {
  const choices = [
    problems.filter(({ range }) => compare(range.start, cursor) === 0),
    problems.filter(({ range }) => range.start.line === cursor.line),
    problems.filter((problem) => problem.block === block).slice(0, 1),
  ];
  return choices.find((choice) => choice.length > 0)?.slice(0, mostCards) ?? [];
}

function placeOf({ blocks, edges }: FunctionGraph, { block, edge, range }: Problem): string {
  if (edge !== null) return `${at(blocks, at(edges, edge).from).id} → ${at(blocks, at(edges, edge).to).id}`;
  return block === null ? `line ${range.start.line + 1}` : at(blocks, block).id;
}

export function cardOf(graph: FunctionGraph, problem: Problem): ProblemCard {
  const { severity, rule, message, notes } = problem;
  const peers = ofSeverity(graph, severity);
  const rank = `${peers.indexOf(problem) + 1} of ${severity === "error" ? graph.errors : peers.length}`;
  return {
    severity,
    heading: legible(`${severity} ${rank} · ${placeOf(graph, problem)} · ${rule}`, longestMessage),
    message: legible(message, longestMessage),
    notes: notes.map((note) => ({
      message: legible(note.message, longestMessage),
      position: note.range.start,
    })),
  };
}

const longestFunctionName = 60;

/** In a file of several modules, only their lines tell the functions apart. */
export function functionChoices(graph: FunctionGraph): Scene["functions"] {
  const errors = ofSeverity(graph, "error");
  const hasNamesakes = new Set(graph.functions.map(({ id }) => id)).size < graph.functions.length;
  return graph.functions.map((one) => {
    const own = errors.filter(({ range }) => holds(one, range.start)).length;
    const label =
      legible(one.id, longestFunctionName) +
      (hasNamesakes ? `, line ${one.range.start.line + 1}` : "") +
      (own > 0 ? ` (${counted(own, "error")})` : "");
    return { label, position: one.range.start };
  });
}
