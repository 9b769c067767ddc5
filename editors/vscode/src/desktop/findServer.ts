import { existsSync } from "node:fs";
import { commands, env, window, workspace, type ExtensionContext, type LogOutputChannel } from "vscode";
import type { ServerProgram } from "../system";
import { wasmFile, wasmProgram } from "../wasm/wasmProgram";
import { nativeProgram } from "./nativeProgram";
import { probe } from "./programPath";
import { serverPath } from "./settings";
import { nodeWorkers } from "./startWorker";

const pathSetting = "spvflow.server.path";

const bundledProgram = process.platform === "win32" ? "out/spvflow.exe" : "out/spvflow";

export async function findServer(context: ExtensionContext, log: LogOutputChannel): Promise<ServerProgram> {
  const configured = serverPath();
  if (!configured && existsSync(context.asAbsolutePath(wasmFile))) {
    return wasmProgram(context, nodeWorkers(context.asAbsolutePath("out/worker.cjs")));
  }
  const command = configured || context.asAbsolutePath(bundledProgram);
  // A relative path in the user's own settings must not resolve inside an untrusted folder either.
  const trustedFolder = workspace.isTrusted ? workspace.workspaceFolders?.[0] : undefined;
  const cwd = trustedFolder?.uri.scheme === "file" ? trustedFolder.uri.fsPath : context.extensionPath;
  const found = await probe(command, cwd);
  if ("version" in found) {
    log.info(`${command}: ${found.version}`);
    return nativeProgram(command, cwd);
  }
  log.error(`${command} ${found.fault}: ${found.detail}`);
  const message = configured
    ? `The program in ${pathSetting} ${found.fault}. Correct that setting, or clear it to use the server inside the extension.`
    : `The server inside the spvflow extension ${found.fault}. Install the .vsix made for this platform or the universal one, or build spvflow and set ${pathSetting}.`;
  void offerSetting(message, log);
  throw new Error(message);
}

// Notifications turn link syntax into commands, so the path goes to the log instead.
async function offerSetting(message: string, log: LogOutputChannel): Promise<void> {
  const choice = await window.showErrorMessage(message, "Open Setting", "Show Log");
  if (choice === "Show Log") log.show();
  if (choice === "Open Setting") await commands.executeCommand(settingsPage(), { query: pathSetting });
}

/** The page that has the value in force. In a remote window, the user's own page does not list this setting. */
function settingsPage(): string {
  const isWorkspaces = workspace.getConfiguration().inspect(pathSetting)?.workspaceValue !== undefined;
  if (isWorkspaces && workspace.isTrusted) return "workbench.action.openWorkspaceSettings";
  return env.remoteName ? "workbench.action.openRemoteSettings" : "workbench.action.openSettings";
}
