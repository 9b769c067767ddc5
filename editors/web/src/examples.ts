import type { Text } from "@codemirror/state";
import deadAfterBreak from "../../../examples/dead-after-break.spvasm";
import barrier from "../examples/barrier.spvasm";
import gotos from "../examples/gotos.spvasm";
import passes from "../examples/passes.txt";
import slips from "../examples/slips.spvasm";
import type { Sample } from "./sample";

function example(environment: string, text: string): Sample {
  return { name: "", environment, text };
}

export const firstExample = example("vulkan1.2", slips);

export const examples = new Map([
  ["Three slips at once", firstExample],
  ["Gotos to structurize", example("", gotos)],
  ["A barrier that hangs", example("vulkan1.2", barrier)],
  ["Dead code after a break", example("", deadAfterBreak)],
  ["Which pass broke it?", example("", passes)],
  ["Empty", example("", "")],
]);

/** The title of the example that has this text. */
export function titleOfExample(text: Text): string | undefined {
  return [...examples].find(
    ([, one]) => one.text.length === text.length && one.text === text.toString(),
  )?.[0];
}
