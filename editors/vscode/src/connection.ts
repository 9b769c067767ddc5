import type { LogOutputChannel } from "vscode";
import { DidChangeConfigurationNotification, State } from "vscode-languageclient";
import { provideCompletionItem } from "./completion";
import { provideHover } from "./hoverLinks";
import { languagesServed, type Standing } from "./recognize";
import { schemesServed } from "./schemes";
import { serverSettings, servesCpp } from "./settings";
import type { Client, ServerProgram } from "./system";

/** One server, which starts when a document first needs it. */
export class Connection {
  private client: Client | undefined;
  private stopped: Promise<unknown> = Promise.resolve();
  private restarted = Promise.resolve();
  /** Rises with every stop, so that a start which one has overtaken is given up. */
  private stops = 0;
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

  /** Waits for the last server to end, so that two never run for one document, but not for it to have started. */
  restart(): Promise<void> {
    this.restarted = this.start(this.stop()).catch((error: unknown) => this.log.error(String(error)));
    return this.restarted;
  }

  async stop(): Promise<void> {
    this.stops++;
    this.stopped = Promise.all([this.stopped, this.client?.retire()]);
    this.client = undefined;
    await this.stopped;
  }

  async running(): Promise<Client> {
    await this.restarted;
    if (!this.client?.isRunning()) {
      throw new Error('The spvflow server is not running. Run "SPIR-V: Restart Language Server".');
    }
    return this.client;
  }

  async sendSettings(): Promise<void> {
    await this.restarted;
    const program = this.client && (await this.program());
    if (!program || !this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { spvflow: serverSettings(program) },
    });
  }

  private async start(stopping: Promise<void>): Promise<void> {
    const stops = this.stops;
    await stopping;
    const program = this.isNeeded ? await this.program() : undefined;
    if (!program || stops !== this.stops) return;
    this.client = program.client({
      documentSelector: languagesServed(this.standing, servesCpp()).flatMap((language) =>
        schemesServed().map((scheme) => ({ language, scheme })),
      ),
      diagnosticCollectionName: `spvflow-${this.standing}`,
      initializationOptions: () => ({ ...serverSettings(program), guest: this.standing === "guest" }),
      // Without a handler the failure is shown twice.
      initializationFailedHandler: () => false,
      outputChannel: this.log,
      middleware: { provideCompletionItem, provideHover },
    });
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.onStart();
    });
    await this.client.start();
  }
}
