// A text's name and environment are part of the editor's state, so that Undo brings them back with it.
import { invertedEffects } from "@codemirror/commands";
import { EditorState, StateEffect, StateField, type Extension, type Transaction } from "@codemirror/state";
import type { Sample } from "./sample";

/** A new `file` is a new document to the server. */
export interface Provenance {
  file: Pick<Sample, "name" | "fault">;
  environment: string;
}

export const setProvenance = StateEffect.define<Provenance>();

export const provenance = StateField.define<Provenance>({
  create: () => ({ file: { name: "" }, environment: "" }),
  update: (value, { effects }) =>
    effects.reduce((last, effect) => (effect.is(setProvenance) ? effect.value : last), value),
});

const mostBlanksLeft = 200;

/** Whether a person has typed, pasted or deleted over all of the text. */
function startsAfresh(transaction: Transaction): boolean {
  if (!transaction.docChanged || !["input", "delete"].some((event) => transaction.isUserEvent(event)))
    return false;
  let left = "";
  transaction.changes.iterGaps((from, _to, length) => {
    left += transaction.startState.sliceDoc(from, from + Math.min(length, mostBlanksLeft));
  });
  return left.length < mostBlanksLeft && left.trim() === "";
}

/** A fresh text has no name, and the environment that the person has chosen, not that of an example or a link. */
export function trackProvenance(chosenEnvironment: () => string): Extension {
  return [
    provenance,
    invertedEffects.of(({ effects, startState }) =>
      effects.some((effect) => effect.is(setProvenance))
        ? [setProvenance.of(startState.field(provenance))]
        : [],
    ),
    EditorState.transactionExtender.of((transaction) =>
      startsAfresh(transaction)
        ? { effects: setProvenance.of({ file: { name: "" }, environment: chosenEnvironment() }) }
        : null,
    ),
  ];
}
