import { Uri, window, workspace, type TextDocument } from "vscode";
import { binaryNameFor, bytesOf, savedMessage } from "@spvflow/shared/binary";
import type { Assembled } from "@spvflow/shared/protocol";
import { reasonOf } from "@spvflow/shared/reason";
import { editorAtHand, paramsAtCursor } from "./editor";
import { fileBehind, nameOf } from "./schemes";
import type { Server } from "./server";

function suggestedFile(document: TextDocument): Uri | undefined {
  if (!document.isUntitled)
    return Uri.joinPath(fileBehind(document.uri), "..", binaryNameFor(nameOf(document.uri)));
  const folder = workspace.workspaceFolders?.[0]?.uri;
  return folder && Uri.joinPath(folder, binaryNameFor(""));
}

/** Assembles the module at the cursor, as the editor has it. */
export async function saveBinary(server: Server): Promise<void> {
  const editor = editorAtHand();
  if (!editor || !server.serves(editor.document)) return;
  try {
    const client = await server.clientFor(editor.document);
    const assembled = await client.sendRequest<Assembled>("spvflow/assemble", paramsAtCursor(editor));
    const file = await window.showSaveDialog({
      defaultUri: suggestedFile(editor.document),
      title: "Save as Binary",
    });
    if (!file) return;
    await workspace.fs.writeFile(file, bytesOf(assembled));
    const message = savedMessage(nameOf(file), assembled);
    if (assembled.errors > 0) void window.showWarningMessage(withoutLinks(message));
    else window.setStatusBarMessage(message, 5000);
  } catch (error) {
    void window.showErrorMessage(withoutLinks(reasonOf(error)));
  }
}

/** A notification makes a link of `[text](command:…)`, and the message may quote the file. */
function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
