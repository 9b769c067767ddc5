import { Selection, TextEditorRevealType, type TextEditor } from "vscode";
import type { Position, PositionParams, Range } from "./protocol";

export function cursorOf(editor: TextEditor): Position {
  const { line, character } = editor.selection.active;
  return { line, character };
}

export function paramsAtCursor(editor: TextEditor): PositionParams {
  return { textDocument: { uri: editor.document.uri.toString() }, position: cursorOf(editor) };
}

export function moveCursor(editor: TextEditor, { start }: Range): void {
  editor.selection = new Selection(start.line, start.character, start.line, start.character);
  editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
}
