import { execFile, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { StreamMessageReader, StreamMessageWriter } from "vscode-languageclient/node";
import type { ServerProgram } from "../system";
import { validatorSettings } from "./settings";

/** The most that the server takes in one document. */
const mostAssemblyBytes = 256 << 20;

export function nativeProgram(command: string, cwd: string): ServerProgram {
  return {
    launch(log) {
      const child = spawn(command, ["lsp"], { cwd, windowsHide: true });
      child.on("error", (error) => log.error(error));
      child.on("exit", (status, signal) =>
        log.info(`The server has ended with ${signal ?? `status ${String(status)}`}.`),
      );
      createInterface(child.stderr).on("line", (line) => log.info(line));
      return {
        reader: new StreamMessageReader(child.stdout),
        writer: new StreamMessageWriter(child.stdin),
        kill: () => child.kill("SIGKILL"),
      };
    },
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
