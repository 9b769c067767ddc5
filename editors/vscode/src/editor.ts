import {
  commands,
  Selection,
  TabInputText,
  TabInputTextDiff,
  TextEditorRevealType,
  ViewColumn,
  window,
  type Tab,
  type TextDocument,
  type TextEditor,
} from "vscode";
import type { Position, PositionParams } from "@spvflow/shared/protocol";

export function cursorOf(editor: TextEditor): Position {
  const { line, character } = editor.selection.active;
  return { line, character };
}

export function paramsAtCursor(editor: TextEditor): PositionParams {
  return { textDocument: { uri: editor.document.uri.toString() }, position: cursorOf(editor) };
}

export function moveCursor(editor: TextEditor, { line, character }: Position): void {
  editor.selection = new Selection(line, character, line, character);
  editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

function fileOf({ input }: Tab): string | undefined {
  if (input instanceof TabInputTextDiff) return input.modified.toString();
  return input instanceof TabInputText ? input.uri.toString() : undefined;
}

/** The active editor; in a diff view, that of the new text, whichever side has the focus. */
export function editorAtHand(): TextEditor | undefined {
  const tab = window.tabGroups.activeTabGroup.activeTab;
  const active = window.activeTextEditor;
  if (!(tab?.input instanceof TabInputTextDiff) || active?.document.uri.toString() === fileOf(tab))
    return active;
  return window.visibleTextEditors.find(({ document }) => document.uri.toString() === fileOf(tab));
}

interface Showing {
  avoided?: ViewColumn;
  preferred?: ViewColumn;
  preserveFocus: boolean;
}

/** Shows a document where it is open already, in a diff view too, but never in the column `avoided`. */
export async function showDocument(
  document: TextDocument,
  { avoided, preferred, preserveFocus }: Showing,
): Promise<TextEditor | undefined> {
  const groups = window.tabGroups.all.filter(({ viewColumn }) => viewColumn !== avoided);
  const tabs = groups.flatMap((group) => group.tabs).filter((tab) => fileOf(tab) === document.uri.toString());
  const inSight = tabs.filter(({ isActive }) => isActive);
  const tab = inSight.find(({ group }) => group.viewColumn === preferred) ?? inSight[0] ?? tabs[0];
  const viewColumn = (tab?.group ?? groups[0])?.viewColumn ?? ViewColumn.Beside;
  const options = { viewColumn, preserveFocus };
  if (!(tab?.input instanceof TabInputTextDiff)) return window.showTextDocument(document, options);
  await commands.executeCommand("vscode.diff", tab.input.original, tab.input.modified, tab.label, options);
  return window.visibleTextEditors.find((editor) => editor.document === document);
}
