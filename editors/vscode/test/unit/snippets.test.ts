import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { describe, test } from "node:test";
import snippets from "../../language/snippets.json";
import { needs } from "@spvflow/shared/test/tools";

const server = process.env.SPVFLOW ?? "";

/** Accepts every placeholder's default, as pressing Tab through the snippet does. */
function expand(body: string[]): string {
  const defaults = new Map<string, string>();
  return body
    .join("\n")
    .replace("$0", "")
    .replace(/\$\{(\d)(?::(\w+))?\}/g, (_, stop: string, text: string | undefined) => {
      if (text) defaults.set(stop, text);
      return defaults.get(stop) ?? "";
    });
}

function moduleAround(code: string): string {
  return `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%func_type = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%condition = OpSpecConstantTrue %bool
%selector = OpSpecConstant %int 0
%main = OpFunction %void None %func_type
%entry = OpLabel
${code}
OpReturn
OpFunctionEnd
`;
}

describe("snippets", needs({ SPVFLOW: server }), () => {
  for (const { prefix, body } of Object.values(snippets)) {
    test(`${prefix} expands to code with no findings`, () => {
      const input = moduleAround(expand(body));
      const run = spawnSync(server, ["check", "--fail-on", "warning", "-"], { input, encoding: "utf8" });
      assert.ifError(run.error);
      assert.equal(run.status, 0, run.stdout + run.stderr);
    });
  }
});
