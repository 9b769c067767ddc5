// In Markdown and C++ the editor selects the first suggestion, so Enter or Tab would swap what was typed for it. Those
// languages' settings are not ours to change. Instead the manifest rebinds the keys while this context holds.
import { commands, Disposable, window, type TextDocument } from "vscode";
import { languagesServed } from "./recognize";

/** The line of assembly that suggestions were last asked for. */
let suggesting: { document: TextDocument; line: number } | undefined;

/** Down and Up clear this themselves, in the window: a round trip to here would lose the race with Enter. */
function setUnchosen(isUnchosen: boolean): Thenable<unknown> {
  return commands.executeCommand("setContext", "spvflow.noSuggestionChosen", isUnchosen);
}

/** To be awaited before the suggestions are shown. */
export async function noteSuggestions(document: TextDocument, line: number, isOnAssembly: boolean) {
  const isInHost = isOnAssembly && !languagesServed("owner", false).includes(document.languageId);
  if (!isInHost && !suggesting) return;
  suggesting = isInHost ? { document, line } : undefined;
  await setUnchosen(isInHost);
}

export function registerHostSuggestions(): Disposable {
  const follow = () => {
    if (!suggesting) return;
    const editor = window.activeTextEditor;
    void noteSuggestions(
      suggesting.document,
      suggesting.line,
      editor?.document === suggesting.document && editor.selection.active.line === suggesting.line,
    );
  };
  return Disposable.from(
    window.onDidChangeTextEditorSelection(follow),
    window.onDidChangeActiveTextEditor(follow),
  );
}
