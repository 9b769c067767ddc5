import { commands, env, window, workspace, type ExtensionContext, type LogOutputChannel } from "vscode";
import { probe } from "./programPath";
import { serverPath } from "./settings";

const pathSetting = "spvflow.server.path";

export interface ServerProgram {
  command: string;
  cwd: string;
}

/** The server to run, or nothing once the user has been told how to get one. */
export async function findServer(
  context: ExtensionContext,
  log: LogOutputChannel,
): Promise<ServerProgram | undefined> {
  const configured = serverPath();
  const command = configured || context.asAbsolutePath("out/spvflow");
  // A relative path in the user's own settings must not resolve inside an untrusted folder either.
  const trustedFolder = workspace.isTrusted ? workspace.workspaceFolders?.[0] : undefined;
  const cwd = trustedFolder?.uri.fsPath ?? context.extensionPath;
  const found = await probe(command, cwd);
  if ("version" in found) {
    log.info(`${command}: ${found.version}`);
    return { command, cwd };
  }
  log.error(`${command} ${found.fault}: ${found.detail}`);
  const message = configured
    ? `The program in ${pathSetting} ${found.fault}. Correct that setting, or clear it to use the server inside the extension.`
    : `The server inside the spvflow extension ${found.fault}. Install the .vsix made for this platform, or build spvflow and set ${pathSetting}.`;
  void offerSetting(message, log);
  return undefined;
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
