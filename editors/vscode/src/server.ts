import {
  EventEmitter,
  window,
  workspace,
  type ExtensionContext,
  type TextDocument,
  type TextEditor,
} from "vscode";
import { Connection } from "./connection";
import { Documents } from "./documents";
import { paramsAtCursor } from "./editor";
import type { InstructionParams, Range } from "@spvflow/shared/protocol";
import type { Standing } from "./recognize";
import type { Client, ServerProgram, System } from "./system";

/**
 * Keeps the language servers running with the user's current settings. Files of other languages get one of their own,
 * which does not offer what would displace their usual server, such as formatting.
 */
export class Server {
  private readonly log = window.createOutputChannel("spvflow", { log: true });
  private readonly started = new EventEmitter<void>();
  readonly onDidStart = this.started.event;
  private readonly documents = new Documents();
  private readonly connections: Record<Standing, Connection>;
  private found: Promise<ServerProgram | undefined> | undefined;

  constructor(
    private readonly context: ExtensionContext,
    private readonly system: System,
  ) {
    const connect = (standing: Standing) =>
      new Connection(standing, this.program, this.log, () => this.started.fire());
    this.connections = { owner: connect("owner"), guest: connect("guest") };
    context.subscriptions.push(
      this.log,
      this.started,
      this.documents,
      this.documents.onDidFind((standing) => {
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

  readonly program = (): Promise<ServerProgram | undefined> =>
    (this.found ??= this.system.findServer(this.context, this.log));

  async restart(): Promise<void> {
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

  async instruction(editor: TextEditor, number: number): Promise<Range | null> {
    const params: InstructionParams = { ...paramsAtCursor(editor), number };
    return (await this.clientFor(editor.document)).sendRequest("spvflow/instruction", params);
  }

  private async forEach(work: (connection: Connection) => Promise<void>): Promise<void> {
    await Promise.all(Object.values(this.connections).map(work));
  }
}
