import {
  EventEmitter,
  window,
  workspace,
  type ExtensionContext,
  type TextDocument,
  type TextEditor,
} from "vscode";
import { Connection, type Owner } from "./connection";
import { Documents } from "./documents";
import { paramsAtCursor } from "./editor";
import type { InstructionParams, Range } from "@spvflow/shared/protocol";
import type { Standing } from "./recognize";
import type { Client } from "./client";
import type { ServerProgram, System } from "./system";

/**
 * Keeps the language servers running with the user's current settings. Files of other languages get one of their own,
 * which does not offer what would displace their usual server, such as formatting.
 */
export class Server implements Owner {
  readonly log = window.createOutputChannel("spvflow", { log: true });
  private readonly stateChanged = new EventEmitter<void>();
  readonly onDidChangeState = this.stateChanged.event;
  private readonly documents = new Documents();
  /** Also for a document that is open already, and only now gets its language or its assembly. */
  readonly onDidServe = this.documents.onDidFind;
  private readonly connections: Record<Standing, Connection> = {
    owner: new Connection("owner", this),
    guest: new Connection("guest", this),
  };
  private found: Promise<ServerProgram> | undefined;
  private hasToldOfDeath = false;

  constructor(
    private readonly context: ExtensionContext,
    private readonly system: System,
  ) {
    context.subscriptions.push(
      this.log,
      this.stateChanged,
      this.documents,
      this.documents.onDidFind(({ standing }) => {
        this.connections[standing].need();
      }),
      workspace.onDidChangeWorkspaceFolders(({ added }) =>
        added.some(({ uri }) => uri.scheme !== "file") ? this.restart() : undefined,
      ),
      workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      workspace.onDidChangeConfiguration(async (change) => {
        if (["server.path", "embedded"].some((name) => change.affectsConfiguration(`spvflow.${name}`))) {
          await this.restart();
        } else if (change.affectsConfiguration("spvflow")) {
          await this.forEach((connection) => connection.sendSettings());
        }
      }),
    );
  }

  readonly program = (): Promise<ServerProgram> =>
    (this.found ??= this.system.findServer(this.context, this.log));

  onStateChange(): void {
    this.stateChanged.fire();
  }

  onDeath(message: string): void {
    if (this.hasToldOfDeath) return;
    this.hasToldOfDeath = true;
    void window.showErrorMessage(message, "Show Log").then((choice) => {
      if (choice) this.log.show();
    });
  }

  async restart(): Promise<void> {
    this.hasToldOfDeath = false;
    this.found = undefined;
    const restarted = this.forEach((connection) => connection.restart());
    this.documents.inspectAll();
    await restarted;
  }

  stop(): Promise<void> {
    return this.forEach((connection) => connection.stop());
  }

  serves(document: TextDocument): boolean {
    return this.documents.standingOf(document) !== undefined;
  }

  clientFor(document: TextDocument | undefined): Promise<Client> {
    return this.connections[(document && this.documents.standingOf(document)) ?? "owner"].running();
  }

  /** For a request about the whole document. */
  async ask<Result>(method: string, document: TextDocument): Promise<Result> {
    return (await this.clientFor(document)).sendRequest<Result>(method, {
      textDocument: { uri: document.uri.toString() },
    });
  }

  async instruction(editor: TextEditor, number: number): Promise<Range | null> {
    const params: InstructionParams = { ...paramsAtCursor(editor), number };
    return (await this.clientFor(editor.document)).sendRequest("spvflow/instruction", params);
  }

  private async forEach(work: (connection: Connection) => Promise<void>): Promise<void> {
    await Promise.all(Object.values(this.connections).map(work));
  }
}
