// What the extension needs of the system that it runs on. desktop/ and web/ each give one.
import type { Disposable, ExtensionContext, LogOutputChannel, Uri } from "vscode";
import type { RunningServer } from "./client";

/** The native program, or its WebAssembly build. */
export interface ServerProgram {
  launch(log: LogOutputChannel): RunningServer;
  /** The server's `spirvVal` settings. */
  validatorSettings(): object;
  /** Rejects with the reason, if it is not a sound binary. */
  disassemble(binary: Uint8Array): Promise<string>;
}

export interface System {
  /** Rejects with how to get a server, once the user has been told that. */
  findServer(context: ExtensionContext, log: LogOutputChannel): Promise<ServerProgram>;
  /** Also when the file is replaced, as compilers often do. */
  watch(file: Uri, onChange: () => void): Disposable;
}
