import { execFile } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { LogOutputChannel } from "vscode";
import type { ServerProgram } from "../system";
import { NativeClient } from "./nativeClient";
import { validatorSettings } from "./settings";

/** The most that the server takes in one document. */
const mostAssemblyBytes = 256 << 20;

// The client's default would mark every line of the server's log as an error.
function copyToLog(stream: Readable, log: LogOutputChannel): void {
  createInterface(stream).on("line", (line) => log.info(line));
}

export function nativeProgram(command: string, cwd: string): ServerProgram {
  return {
    client: (options) =>
      new NativeClient(
        "spvflow",
        { command, args: ["lsp"], options: { cwd } },
        { ...options, stdioOptions: { stdout: copyToLog, stderr: copyToLog } },
      ),
    validatorSettings,
    disassemble: (binary) =>
      new Promise((resolve, reject) => {
        const child = execFile(
          command,
          ["dis", "-"],
          { cwd, maxBuffer: mostAssemblyBytes },
          (error, text, why) => {
            if (error) reject(new Error(why.replace(/^spvflow: -: /, "") || error.message));
            else resolve(text);
          },
        );
        // If it stops reading, it also says why.
        child.stdin?.on("error", () => undefined).end(binary);
      }),
  };
}
