import { workspace, type Uri } from "vscode";
import { binaryScheme } from "./recognize";

function folders(): Uri[] {
  return (workspace.workspaceFolders ?? []).map(({ uri }) => uri);
}

/** Not the old text in a diff view, whose findings would be listed beside the file's own. */
export function schemesServed(): string[] {
  return [...new Set(["file", "untitled", binaryScheme, ...folders().map(({ scheme }) => scheme)])];
}

/** The file behind a document, which for a disassembly is the binary. In a browser its scheme is its folder's. */
export function fileBehind(shown: Uri): Uri {
  if (shown.scheme !== binaryScheme) return shown;
  const folder = folders().find(
    ({ authority, path }) => authority === shown.authority && shown.path.startsWith(path),
  );
  return shown.with({ scheme: folder?.scheme ?? "file" });
}

export function nameOf({ path }: Uri): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
