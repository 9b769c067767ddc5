import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { EventEmitter, window, workspace, type ExtensionContext, type LogOutputChannel } from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, State } from "vscode-languageclient/node";
import type { FunctionGraph, InstructionParams, PositionParams, Range } from "./protocol";
import { findServer } from "./serverProgram";
import { serverSettings } from "./settings";

// The client's default would mark every line of the server's log as an error.
function copyToLog(stream: Readable, log: LogOutputChannel): void {
  createInterface(stream).on("line", (line) => {
    log.info(line);
  });
}

/** Keeps one language server running with the user's current settings. */
export class Server {
  private client: LanguageClient | undefined;
  private restarted = Promise.resolve();
  private readonly log = window.createOutputChannel("spvflow", { log: true });
  private readonly started = new EventEmitter<void>();
  readonly onDidStart = this.started.event;

  constructor(private readonly context: ExtensionContext) {
    context.subscriptions.push(
      this.log,
      this.started,
      workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      workspace.onDidChangeConfiguration(async (change) => {
        if (change.affectsConfiguration("spvflow.server.path")) await this.restart();
        else if (change.affectsConfiguration("spvflow")) await this.sendSettings();
      }),
    );
  }

  /** Restarts wait for each other, so that two servers never run at once. */
  restart(): Promise<void> {
    this.restarted = this.restarted
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => {
        this.log.error(String(error));
      });
    return this.restarted;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A hung server fails to shut down, and the client then kills it.
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(String(error));
    });
  }

  async graph(params: PositionParams): Promise<FunctionGraph | null> {
    return (await this.running()).sendRequest("spvflow/graph", params);
  }

  async instruction(params: InstructionParams): Promise<Range | null> {
    return (await this.running()).sendRequest("spvflow/instruction", params);
  }

  private async running(): Promise<LanguageClient> {
    await this.restarted;
    if (!this.client?.isRunning()) {
      throw new Error('The spvflow server is not running. Run "SPIR-V: Restart Language Server".');
    }
    return this.client;
  }

  private async start(): Promise<void> {
    const program = await findServer(this.context, this.log);
    if (!program) return;
    this.client = new LanguageClient(
      "spvflow",
      { command: program.command, args: ["lsp"], options: { cwd: program.cwd } },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ language: "spirv", scheme })),
        initializationOptions: serverSettings,
        outputChannel: this.log,
        stdioOptions: { stdout: copyToLog, stderr: copyToLog },
      },
    );
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.started.fire();
    });
    await this.client.start();
  }

  private async sendSettings(): Promise<void> {
    await this.restarted;
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { spvflow: serverSettings() },
    });
  }
}
