import { workspace } from "vscode";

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

export function serverPath(): string {
  return String(guarded("server.path") ?? "");
}

export function servesCpp(): boolean {
  return workspace.getConfiguration("spvflow").get("embedded.cpp", false);
}

export function serverSettings(): object {
  return {
    ...workspace.getConfiguration().get<object>("spvflow"),
    // With no `enable`, the server runs the tools if it finds them.
    spirvVal: {
      enable: guarded("spirvVal.enable") ?? (workspace.isTrusted ? undefined : false),
      path: guarded("spirvVal.path") ?? "",
    },
  };
}
