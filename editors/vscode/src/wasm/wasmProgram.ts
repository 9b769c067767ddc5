import { Uri, workspace, type ExtensionContext } from "vscode";
import type { ServerProgram } from "../system";
import type { StartWorker } from "@spvflow/shared/wasm/messages";
import { launchInWorker } from "./transport";
import { WasmServer } from "@spvflow/shared/wasm/wasmServer";

export const wasmFile = "out/spvflow.wasm";

export async function wasmProgram(
  context: ExtensionContext,
  startWorker: StartWorker,
): Promise<ServerProgram> {
  const wasm = await workspace.fs.readFile(Uri.joinPath(context.extensionUri, wasmFile));
  const server = new WasmServer(wasm, startWorker);
  return {
    launch: (log) => launchInWorker(server, log),
    // It can run no program, and says so to whoever asks for one.
    validatorSettings: () => ({
      enable: workspace.getConfiguration("spvflow").get("spirvVal.enable") === true,
    }),
    disassemble: (binary) => server.disassemble(binary),
  };
}
