import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { LogOutputChannel } from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, State } from "vscode-languageclient/node";
import { binaryScheme } from "./binaries";
import { languagesServed, type Standing } from "./recognize";
import type { ServerProgram } from "./serverProgram";
import { serverSettings, servesCpp } from "./settings";
import { provideHover } from "./hoverLinks";

// The client's default would mark every line of the server's log as an error.
function copyToLog(stream: Readable, log: LogOutputChannel): void {
  createInterface(stream).on("line", (line) => {
    log.info(line);
  });
}

/** One server process, which starts when a document first needs it. */
export class Connection {
  private client: LanguageClient | undefined;
  private restarted = Promise.resolve();
  private isNeeded = false;

  constructor(
    private readonly standing: Standing,
    private readonly program: () => Promise<ServerProgram | undefined>,
    private readonly log: LogOutputChannel,
    private readonly onStart: () => void,
  ) {}

  need(): void {
    if (this.isNeeded) return;
    this.isNeeded = true;
    void this.restart();
  }

  /** Restarts wait for each other, so that two servers never run for one document. */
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

  async running(): Promise<LanguageClient> {
    await this.restarted;
    if (!this.client?.isRunning()) {
      throw new Error('The spvflow server is not running. Run "SPIR-V: Restart Language Server".');
    }
    return this.client;
  }

  async sendSettings(): Promise<void> {
    await this.restarted;
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { spvflow: serverSettings() },
    });
  }

  private async start(): Promise<void> {
    const program = this.isNeeded ? await this.program() : undefined;
    if (!program) return;
    this.client = new LanguageClient(
      "spvflow",
      { command: program.command, args: ["lsp"], options: { cwd: program.cwd } },
      {
        documentSelector: languagesServed(this.standing, servesCpp()).flatMap((language) =>
          ["file", "untitled", binaryScheme].map((scheme) => ({ language, scheme })),
        ),
        diagnosticCollectionName: `spvflow-${this.standing}`,
        initializationOptions: () => ({ ...serverSettings(), guest: this.standing === "guest" }),
        outputChannel: this.log,
        stdioOptions: { stdout: copyToLog, stderr: copyToLog },
        middleware: { provideHover },
      },
    );
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.onStart();
    });
    await this.client.start();
  }
}
