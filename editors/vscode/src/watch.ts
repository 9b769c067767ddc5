import { RelativePattern, Uri, workspace, type Disposable } from "vscode";

/** By its folder, since a name may have characters that a pattern gives a meaning. */
export function watchThroughEditor(file: Uri, onChange: () => void): Disposable {
  const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.joinPath(file, ".."), "*"));
  for (const event of [watcher.onDidChange, watcher.onDidCreate]) {
    event(({ path }) => {
      if (path === file.path) onChange();
    });
  }
  return watcher;
}
