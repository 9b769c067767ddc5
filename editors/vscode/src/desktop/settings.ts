import { homedir } from "node:os";
import { workspace } from "vscode";
import { expandPath } from "./programPath";

/**
 * A setting that decides what program runs. The manifest restricts these too; reading only the
 * user's own value does not depend on when VS Code applies that to settings it has already loaded.
 */
function guarded(name: string): string | boolean | undefined {
  const settings = workspace.getConfiguration("spvflow");
  return workspace.isTrusted
    ? settings.get<string | boolean>(name)
    : settings.inspect<string | boolean>(name)?.globalValue;
}

function guardedPath(name: string): string {
  const folders = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  return expandPath(String(guarded(name) ?? ""), {
    home: homedir(),
    workspace: folders.map(({ name, uri }) => ({ name, path: uri.fsPath })),
  });
}

export function serverPath(): string {
  return guardedPath("server.path");
}

/** With no `enable`, the server runs the tools if it finds them. */
export function validatorSettings(): object {
  return {
    enable: guarded("spirvVal.enable") ?? (workspace.isTrusted ? undefined : false),
    path: guardedPath("spirvVal.path"),
  };
}
