import { workspace } from "vscode";
import type { ServerProgram } from "./system";

export function servesCpp(): boolean {
  return workspace.getConfiguration("spvflow").get("embedded.cpp", false);
}

export function serverSettings(program: ServerProgram): object {
  return { ...workspace.getConfiguration().get<object>("spvflow"), spirvVal: program.validatorSettings() };
}
