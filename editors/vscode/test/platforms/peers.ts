import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { StreamMessageReader, StreamMessageWriter, type Message } from "vscode-jsonrpc/node";
import { bundleWorker } from "@spvflow/shared/scripts/bundle";
import { nodeWorkers } from "../../src/desktop/startWorker";
import type { ServerWorker } from "@spvflow/shared/wasm/messages";
import { WasmServer } from "@spvflow/shared/wasm/wasmServer";

interface Incoming {
  id?: number;
  method?: string;
  params?: { uri: string; version: number; diagnostics: Diagnostic[] };
  result?: unknown;
  error?: unknown;
}

export interface Diagnostic {
  code: string;
  severity: number;
  range: { start: { line: number; character: number } };
}

const capabilities = {
  textDocument: {
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix"] } } },
    hover: { contentFormat: ["markdown"] },
    publishDiagnostics: { relatedInformation: true, versionSupport: true },
  },
};

/** A server of any platform, asked one thing at a time. */
export class Peer {
  private waiting: { wants(message: Incoming): boolean; settle(message: Incoming | Error): void } | undefined;
  private count = 0;

  constructor(private readonly send: (message: Message) => void) {}

  receive(message: Incoming | Error): void {
    if (message instanceof Error || this.waiting?.wants(message)) this.waiting?.settle(message);
  }

  async initialize(targetEnv = ""): Promise<void> {
    await this.ask("initialize", {
      capabilities,
      initializationOptions: { targetEnv, spirvVal: { enable: false } },
    });
  }

  async ask(method: string, params: unknown): Promise<unknown> {
    const id = ++this.count;
    const { result, error } = await this.exchange(
      { id, method, params },
      (one) => one.id === id && !one.method,
    );
    return error ?? result;
  }

  tell(method: string, params: unknown): void {
    this.send({ jsonrpc: "2.0", method, params } as Message);
  }

  open(uri: string, text: string): Promise<Diagnostic[]> {
    return this.diagnosticsAfter("didOpen", { uri, languageId: "spirv", text });
  }

  edit(uri: string, line: number, [from, to]: [number, number], text: string): Promise<Diagnostic[]> {
    const range = { start: { line, character: from }, end: { line, character: to } };
    return this.diagnosticsAfter("didChange", { uri }, [{ range, text }]);
  }

  private async diagnosticsAfter(event: string, document: object, contentChanges?: object[]) {
    const version = ++this.count;
    const params = { textDocument: { ...document, version }, contentChanges };
    const published = await this.exchange(
      { method: `textDocument/${event}`, params },
      (one) => one.params?.version === version,
    );
    return published.params?.diagnostics ?? [];
  }

  private exchange(message: object, wants: (message: Incoming) => boolean): Promise<Incoming> {
    return new Promise((resolve, reject) => {
      this.waiting = { wants, settle: (one) => (one instanceof Error ? reject(one) : resolve(one)) };
      this.send({ jsonrpc: "2.0", ...message });
    });
  }
}

export type Steps<T> = (peer: Peer) => Promise<T>;

/** It must leave with status 0 when told to, while its input is still open. */
export async function withProgram<T>([program = "", ...words]: string[], steps: Steps<T>): Promise<T> {
  const child = spawn(program, [...words, "lsp"], { stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const writer = new StreamMessageWriter(child.stdin);
  const peer = new Peer((message) => void writer.write(message));
  new StreamMessageReader(child.stdout).listen((message) => peer.receive(message as Incoming));
  child.on("close", () => peer.receive(new Error("the server has ended")));
  try {
    const result = await steps(peer);
    await peer.ask("shutdown", null);
    peer.tell("exit", null);
    const [status] = (await exited) as [number];
    if (status !== 0) throw new Error(`the server left with status ${status}`);
    return result;
  } finally {
    child.kill("SIGKILL");
  }
}

export async function withWasm<T>(
  steps: (peer: Peer, worker: ServerWorker, server: WasmServer) => Promise<T>,
): Promise<T> {
  const built = process.env.SPVFLOW_WASM ?? "";
  const folder = await mkdtemp(join(tmpdir(), "spvflow-"));
  const script = join(folder, "worker.cjs");
  await bundleWorker("src/desktop/worker.ts", built, script);
  const server = new WasmServer(await readFile(join(built, "spvflow.wasm")), nodeWorkers(script));
  const peer = new Peer((message) => worker.post({ type: "lsp", json: JSON.stringify(message) }));
  const worker = server.connect({
    onMessage: (json) => peer.receive(JSON.parse(json) as Incoming),
    onLog: () => undefined,
    onFailure: (error) => peer.receive(error),
  });
  try {
    return await steps(peer, worker, server);
  } finally {
    worker.end();
    await rm(folder, { recursive: true });
  }
}
