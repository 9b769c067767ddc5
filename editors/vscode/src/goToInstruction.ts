import { window } from "vscode";
import { moveCursor } from "./editor";
import { parseInstructionNumber } from "./instructionNumber";
import type { Server } from "./server";

export async function goToInstruction(server: Server): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor || !server.serves(editor.document)) return;
  const answer = await window.showInputBox({
    title: "Go to Instruction Number",
    prompt: 'The number that spirv-val prints after "line", or its whole message.',
    validateInput: (text) => (parseInstructionNumber(text) ? undefined : "Instructions are numbered from 1."),
  });
  const number = parseInstructionNumber(answer ?? "");
  if (!number) return;
  const range = await server.instruction(editor, number);
  if (range) moveCursor(editor, range.start);
  else void window.showWarningMessage(`This module has no instruction ${number}.`);
}
