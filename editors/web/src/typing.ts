// Typing never changes what was typed: no suggestion is selected until Down is pressed.
import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { indentLess, insertTab } from "@codemirror/commands";
import { keymap, type Command } from "@codemirror/view";

const takeSuggestion: Command = (view) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);

export const typing = [
  autocompletion({ selectOnOpen: false, interactionDelay: 0 }),
  // Within a completed instruction, the snippet's own Tab comes first and goes to the next operand.
  keymap.of([{ key: "Tab", run: (view) => takeSuggestion(view) || insertTab(view), shift: indentLess }]),
];
