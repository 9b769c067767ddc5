// A sample and a sight as named strings, for a link and for the browser's storage. Either may hold anything.
import { environments } from "@spvflow/shared/environments";
import { defaultOptions, modes } from "@spvflow/shared/graph/messages";
import type { Sample, Sight } from "./sample";

export type Fields = Partial<Record<string, string>>;

export function knownEnvironment(name = ""): string {
  return environments.includes(name) ? name : "";
}

export function fieldsOfSample({ name, environment, text }: Sample): Record<string, string> {
  return { name, env: environment, text };
}

export function sampleOf({ name = "", env, text = "" }: Fields): Sample {
  // Older links call a text without a name so.
  return { name: name === "pasted" ? "" : name, environment: knownEnvironment(env), text };
}

/** Only what is not the default. */
export function fieldsOfSight({ graph, line }: Sight): Record<string, string> {
  return {
    ...(graph.mode !== defaultOptions.mode && { view: graph.mode }),
    ...(!graph.instructions && { instructions: "0" }),
    ...(graph.divergence && { divergence: "1" }),
    ...(line > 0 && { line: String(line + 1) }),
  };
}

export function sightOf({ view, instructions, divergence, line = "" }: Fields): Sight {
  return {
    graph: {
      mode: modes.find((mode) => mode === view) ?? defaultOptions.mode,
      instructions: instructions !== "0",
      divergence: divergence === "1",
    },
    line: /^[1-9]\d*$/.test(line) ? Number(line) - 1 : 0,
  };
}
