import { commands, type ExtensionContext } from "vscode";
import { registerBinaryEditor } from "./binaryEditor";
import { Disassemblies } from "./disassemblies";
import { EnvironmentStatus } from "./environmentStatus";
import { goToInstruction } from "./goToInstruction";
import { GraphPanel } from "./panel/panel";
import { registerHostSuggestions } from "./hostSuggestions";
import { registerHoverLinks } from "./hoverLinks";
import { saveBinary } from "./saveBinary";
import { Server } from "./server";
import { ShaderFindings } from "./shaderFindings";
import type { System } from "./system";

let server: Server | undefined;

export function start(context: ExtensionContext, system: System): void {
  const started = new Server(context, system);
  const graph = new GraphPanel(context.extensionUri, started);
  server = started;
  context.subscriptions.push(
    graph,
    registerHoverLinks(),
    registerHostSuggestions(),
    registerBinaryEditor(),
    new Disassemblies(started.program, system),
    new ShaderFindings(started),
    new EnvironmentStatus(started),
    commands.registerCommand("spvflow.saveBinary", () => saveBinary(started)),
    commands.registerCommand("spvflow.restart", () => void started.restart()),
    commands.registerCommand("spvflow.goToInstruction", () => goToInstruction(started)),
    commands.registerCommand("spvflow.showGraph", () => graph.show()),
  );
  void started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
