// What the extension needs of the system that it runs on. desktop/ and web/ each give one.
import type { Disposable, ExtensionContext, LogOutputChannel, Uri } from "vscode";
import type { BaseLanguageClient, LanguageClientOptions } from "vscode-languageclient";

export interface Client extends BaseLanguageClient {
  /** Ends the server in any state, even while it hangs before it has answered `initialize`. */
  retire(): Promise<void>;
}

/** A sound server ends within milliseconds. */
export const shutdownMilliseconds = 1000;

/** The native program, or its WebAssembly build. */
export interface ServerProgram {
  client(options: LanguageClientOptions): Client;
  /** The server's `spirvVal` settings. */
  validatorSettings(): object;
  /** Rejects with the reason, if it is not a sound binary. */
  disassemble(binary: Uint8Array): Promise<string>;
}

export interface System {
  /** The server to run, or nothing once the user has been told how to get one. */
  findServer(context: ExtensionContext, log: LogOutputChannel): Promise<ServerProgram | undefined>;
  /** Also when the file is replaced, as compilers often do. */
  watch(file: Uri, onChange: () => void): Disposable;
}
