import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import type { WorkspaceEdit } from "vscode-languageserver-types";
import type { Focus, GraphHost, Requests } from "../src/graph/host";
import { compare } from "../src/graph/lookup";
import type { Highlight, Scene, ToPage } from "../src/graph/messages";
import { GraphPresenter } from "../src/graph/presenter";
import type { Position } from "../src/protocol";
import { lineIn } from "./modules";
import { patienceMilliseconds } from "./tools";

export const server = process.env.SPVFLOW ?? "";

const uri = "file:///nowhere/shader.spvasm";

const codeAction = {
  codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix"] } },
  resolveSupport: { properties: ["edit"] },
  dataSupport: true,
};

/** The graph's host with no editor: one text, the real server, and a record of what the presenter has done. */
export class Session implements GraphHost {
  readonly presenter = new GraphPresenter(this);
  readonly events = new EventEmitter<{ post: [ToPage]; change: []; resume: [] }>();
  scene: Scene | undefined;
  highlight: Highlight | undefined;
  notice = "";
  status = "";
  line = 0;
  isReadOnly = false;
  focus: Focus = "text";
  readonly saved = new Map<string, string>();
  private version = 1;
  private held: Promise<unknown> | undefined;
  private readonly child = spawn(server, ["lsp"], { stdio: ["pipe", "pipe", "ignore"] });
  private readonly connection = createMessageConnection(
    new StreamMessageReader(this.child.stdout),
    new StreamMessageWriter(this.child.stdin),
  );

  private constructor(public text: string) {}

  /** Runs the steps with the cursor on the first line that has `part`. */
  static async of(text: string, part: string, steps: (session: Session) => Promise<void>): Promise<void> {
    const session = new Session(text);
    const { connection } = session;
    try {
      connection.listen();
      await connection.sendRequest("initialize", {
        capabilities: { textDocument: { codeAction } },
        initializationOptions: { spirvVal: { enable: false } },
      });
      await connection.sendNotification("textDocument/didOpen", {
        textDocument: { uri, languageId: "spirv", version: 1, text },
      });
      session.putCursorOn(part);
      await steps(session);
    } finally {
      session.presenter.dispose();
      connection.dispose();
      session.child.kill();
    }
  }

  putCursorOn(part: string): void {
    this.line = lineIn(this.text, part);
    this.presenter.follow({ uri, fileName: "shader.spvasm", position: { line: this.line, character: 0 } });
  }

  async setText(text: string): Promise<void> {
    this.text = text;
    this.presenter.textChanged();
    await this.connection.sendNotification("textDocument/didChange", {
      textDocument: { uri, version: ++this.version },
      contentChanges: [{ text }],
    });
    this.events.emit("change");
  }

  async until<T>(found: () => T | undefined | false): Promise<T> {
    const signal = AbortSignal.timeout(patienceMilliseconds);
    for (;;) {
      const value = found();
      if (value) return value;
      await once(this.events, "change", { signal }).catch(() => {
        throw new Error(`never so: ${found.toString()}`);
      });
    }
  }

  /** The titles of the nodes in that relation to the cursor. */
  titles(relation: "current" | "dominating" | "dominated"): string {
    return this.highlight?.[relation].map((node) => this.scene?.drawing.nodes[node]?.title).join() ?? "";
  }

  async untilCurrent(titles: string): Promise<void> {
    await this.until(() => this.titles("current") === titles);
  }

  /** As a busy server does, until what this returns is called. */
  holdAnswers(): () => void {
    this.held = once(this.events, "resume");
    return () => this.events.emit("resume");
  }

  async ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
  ): Promise<Requests[Method][1]> {
    await this.held;
    return this.connection.sendRequest(method, params);
  }

  post(message: ToPage): void {
    if (message.type === "notice")
      [this.notice, this.scene, this.highlight] = [message.text, undefined, undefined];
    if (message.type === "status") this.status = message.text;
    if (message.type === "picture")
      [this.scene, this.highlight] = [message.scene ?? this.scene, message.highlight];
    this.events.emit("post", message);
    this.events.emit("change");
  }

  isVisible(): boolean {
    return true;
  }

  isEditable(): boolean {
    return !this.isReadOnly;
  }

  moveCursor({ line }: Position, focus: Focus): Promise<void> {
    [this.line, this.focus] = [line, focus];
    this.events.emit("change");
    return Promise.resolve();
  }

  applyEdit({ changes }: WorkspaceEdit): Promise<void> {
    const lines = this.text.split(/(?<=\n)/);
    const offset = ({ line, character }: Position) => lines.slice(0, line).join("").length + character;
    const lastFirst = (changes?.[uri] ?? [])
      .toSorted((a, b) => compare(a.range.start, b.range.start))
      .reverse();
    let { text } = this;
    for (const { range, newText } of lastFirst) {
      text = text.slice(0, offset(range.start)) + newText + text.slice(offset(range.end));
    }
    return this.setText(text);
  }

  save(name: string, text: string): Promise<void> {
    this.saved.set(name, text);
    this.events.emit("change");
    return Promise.resolve();
  }
}
