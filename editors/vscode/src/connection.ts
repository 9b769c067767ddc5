import { reasonOf } from "@spvflow/shared/reason";
import type { LogOutputChannel } from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  State,
  type ErrorHandler,
} from "vscode-languageclient";
import { Client } from "./client";
import { provideCompletionItem } from "./completion";
import { provideHover } from "./hoverLinks";
import { languagesServed, type Standing } from "./recognize";
import { schemesServed } from "./schemes";
import { serverSettings, servesCpp } from "./settings";
import type { ServerProgram } from "./system";

const mostCrashes = 5;
const crashMemoryMilliseconds = 3 * 60_000;

const endsAtOnce = "The spvflow server ends as soon as it starts. Its log may say why.";
const keepsCrashing = `The spvflow server has crashed ${mostCrashes} times. Its log may say why; "SPIR-V: Restart Language Server" tries again.`;

export interface Owner {
  readonly log: LogOutputChannel;
  program(): Promise<ServerProgram>;
  /** A server has started, or there will be none. */
  onStateChange(): void;
  onDeath(message: string): void;
}

/** One server, which starts when a document first needs it. */
export class Connection {
  private client: Client | undefined;
  private stopped: Promise<unknown> = Promise.resolve();
  private restarted = Promise.resolve();
  /** Rises with every stop, so that a start which one has overtaken is given up. */
  private stops = 0;
  private isNeeded = false;
  private whyNotRunning: string | undefined;

  constructor(
    private readonly standing: Standing,
    private readonly owner: Owner,
  ) {}

  need(): void {
    if (this.isNeeded) return;
    this.isNeeded = true;
    void this.restart();
  }

  /** Waits for the last server to end, so that two never run for one document, but not for it to have started. */
  restart(): Promise<void> {
    this.restarted = this.start(this.stop());
    return this.restarted;
  }

  async stop(): Promise<void> {
    this.stops++;
    this.stopped = Promise.all([this.stopped, this.client?.retire()]);
    this.client = this.whyNotRunning = undefined;
    await this.stopped;
  }

  async running(): Promise<Client> {
    await this.restarted;
    if (!this.client?.isRunning()) throw new Error(this.whyNotRunning ?? "Waiting for the spvflow server…");
    return this.client;
  }

  async sendSettings(): Promise<void> {
    await this.restarted;
    const program = this.client && (await this.owner.program().catch(() => undefined));
    if (!program || !this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { spvflow: serverSettings(program) },
    });
  }

  private async start(stopping: Promise<void>): Promise<void> {
    const stops = this.stops;
    await stopping;
    if (!this.isNeeded) return;
    const program = await this.owner.program().catch(reasonOf);
    if (stops !== this.stops) return;
    if (typeof program === "string") {
      this.giveUp(program);
      return;
    }

    const die = (message: string) => {
      if (stops !== this.stops) return;
      this.giveUp(message);
      this.owner.onDeath(message);
    };
    const { log } = this.owner;
    const client: Client = new Client(() => program.launch(log), {
      documentSelector: languagesServed(this.standing, servesCpp()).flatMap((language) =>
        schemesServed().map((scheme) => ({ language, scheme })),
      ),
      diagnosticCollectionName: `spvflow-${this.standing}`,
      initializationOptions: () => ({ ...serverSettings(program), guest: this.standing === "guest" }),
      // Without a handler the library shows the failure too.
      initializationFailedHandler: () => false,
      errorHandler: restartingAfterCrashes(() => client.isRunning(), die),
      outputChannel: log,
      middleware: { provideCompletionItem, provideHover },
    });
    this.client = client;
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.owner.onStateChange();
    });
    await client.start().catch(() => die(endsAtOnce));
  }

  private giveUp(why: string): void {
    this.whyNotRunning = why;
    this.owner.onStateChange();
  }
}

function restartingAfterCrashes(hasStarted: () => boolean, die: (message: string) => void): ErrorHandler {
  let crashes: number[] = [];
  return {
    error: () => ({ action: ErrorAction.Continue, handled: true }),
    closed() {
      crashes = [...crashes.filter((time) => time > Date.now() - crashMemoryMilliseconds), Date.now()];
      if (hasStarted() && crashes.length < mostCrashes) return { action: CloseAction.Restart, handled: true };
      die(hasStarted() ? keepsCrashing : endsAtOnce);
      return { action: CloseAction.DoNotRestart, handled: true };
    },
  };
}
