import { Uri, workspace, type ExtensionContext } from "vscode";
// It sets the client library up for a browser.
import "vscode-languageclient/browser";
import { start } from "../start";
import type { ServerProgram } from "../system";
import { wasmProgram } from "../wasm/wasmProgram";
import { watchThroughEditor } from "../watch";
import { browserWorkers } from "@spvflow/shared/browser/startWorker";

export { deactivate } from "../start";

/** From a blob, since VS Code starts no worker from the address of an extension that is installed remotely. */
async function findServer(context: ExtensionContext): Promise<ServerProgram> {
  const script = await workspace.fs.readFile(Uri.joinPath(context.extensionUri, "out/web/worker.js"));
  const blob = new Blob([new Uint8Array(script)], { type: "text/javascript" });
  return wasmProgram(context, browserWorkers(URL.createObjectURL(blob)));
}

export function activate(context: ExtensionContext): void {
  start(context, { findServer, watch: watchThroughEditor });
}
