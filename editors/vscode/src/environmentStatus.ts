import {
  commands,
  ConfigurationTarget,
  Disposable,
  languages,
  StatusBarAlignment,
  window,
  workspace,
} from "vscode";
import { environments } from "@spvflow/shared/environments";
import { counted } from "@spvflow/shared/graph/lookup";
import type * as protocol from "@spvflow/shared/protocol";
import type { Server } from "./server";

const chooseCommand = "spvflow.chooseEnvironment";
/** The count takes a second check, which can wait for a pause in the typing. */
const pauseMilliseconds = 500;

async function chooseEnvironment(): Promise<void> {
  const choices = environments.map((name) => ({ name, label: name || "None, or that of .spvflow.toml" }));
  const chosen = await window.showQuickPick(choices, { title: "Target Environment" });
  if (!chosen) return;
  const target = workspace.workspaceFolders ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  await workspace.getConfiguration("spvflow").update("targetEnv", chosen.name, target);
}

function labelOf({ environment, missing }: protocol.EnvironmentStatus): string | undefined {
  if (!missing) return environment ? `SPIR-V: ${environment}` : undefined;
  if (missing.errors === null) return "SPIR-V: no environment";
  const added = missing.errors === 0 ? "no errors" : counted(missing.errors, "error");
  return `${missing.errors > 0 ? "$(warning) " : ""}SPIR-V: no environment (${missing.tried} would add ${added})`;
}

/** Says in the status bar which environment the active file is checked under, or what the lack of one hides. */
export class EnvironmentStatus implements Disposable {
  private readonly item = window.createStatusBarItem("spvflow.environment", StatusBarAlignment.Right);
  private readonly subscriptions: Disposable;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly server: Server) {
    this.item.name = "SPIR-V Environment";
    this.item.command = chooseCommand;
    this.item.tooltip = "Choose the environment whose rules are checked, or set target-env in .spvflow.toml.";
    this.subscriptions = Disposable.from(
      this.item,
      commands.registerCommand(chooseCommand, chooseEnvironment),
      window.onDidChangeActiveTextEditor(() => {
        this.item.hide();
        this.refreshSoon();
      }),
      server.onDidServe(() => this.refreshSoon()),
      server.onDidChangeState(() => this.refreshSoon()),
      // The server publishes these after every change of the text, the settings or the configuration.
      languages.onDidChangeDiagnostics(({ uris }) => {
        const active = window.activeTextEditor?.document.uri.toString();
        if (uris.some((uri) => uri.toString() === active)) this.refreshSoon();
      }),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), pauseMilliseconds);
  }

  private async refresh(): Promise<void> {
    const document = window.activeTextEditor?.document;
    const status =
      document && this.server.serves(document)
        ? await this.server
            .ask<protocol.EnvironmentStatus>("spvflow/environment", document)
            .catch(() => undefined)
        : undefined;
    if (document !== window.activeTextEditor?.document) return;
    this.item.text = (status && labelOf(status)) ?? "";
    if (this.item.text) this.item.show();
    else this.item.hide();
  }
}
