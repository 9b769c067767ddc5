import { watch } from "node:fs";
import { basename, dirname } from "node:path";
import { Disposable, type ExtensionContext, type Uri } from "vscode";
import { start } from "../start";
import { watchThroughEditor } from "../watch";
import { findServer } from "./findServer";

export { deactivate } from "../start";

/** VS Code's own watcher starts some time after it is asked for, and would miss a change in between. */
function watchAtOnce(file: Uri, onChange: () => void): Disposable {
  if (file.scheme !== "file") return watchThroughEditor(file, onChange);
  const watcher = watch(dirname(file.fsPath), (_event, name) => {
    if (name === basename(file.fsPath)) onChange();
  }).on("error", onChange);
  return new Disposable(() => watcher.close());
}

export function activate(context: ExtensionContext): void {
  start(context, { findServer, watch: watchAtOnce });
}
