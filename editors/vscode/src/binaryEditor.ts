import { commands, window, workspace, type Disposable, type Uri, type WebviewPanel } from "vscode";
import { isBinary } from "@spvflow/shared/binary";
import { binaryScheme } from "./recognize";

/** Only a custom editor can claim a file by its name, but only a text editor has the language's features. */
export function registerBinaryEditor(): Disposable {
  return window.registerCustomEditorProvider("spvflow.binary", {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    async resolveCustomEditor({ uri }, panel) {
      // Text that was saved under a binary's name opens as text.
      const shown = isBinary(await workspace.fs.readFile(uri)) ? uri.with({ scheme: binaryScheme }) : uri;
      // VS Code has to finish opening this editor before it may close.
      setTimeout(() => void handOver(panel, shown));
    },
  });
}

async function handOver(panel: WebviewPanel, shown: Uri): Promise<void> {
  const options = { viewColumn: panel.viewColumn, preview: false };
  await commands.executeCommand("vscode.openWith", shown, "default", options);
  panel.dispose();
}
