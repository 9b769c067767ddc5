// How much slower the WebAssembly server is than the native one, as a client sees them.
import { server } from "@spvflow/shared/test/session";
import { withProgram, withWasm, type Peer } from "./peers";

const header = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%one = OpConstant %int 1
%func_type = OpTypeFunction %void
%main = OpFunction %void None %func_type
%entry = OpLabel
`;

function oneFunction(lines: number): string {
  const selection = (n: number) => `%sum${n} = OpIAdd %int %one %one
%less${n} = OpSLessThan %bool %sum${n} %one
OpSelectionMerge %merge${n} None
OpBranchConditional %less${n} %then${n} %merge${n}
%then${n} = OpLabel
%twice${n} = OpIAdd %int %sum${n} %sum${n}
OpBranch %merge${n}
%merge${n} = OpLabel
`;
  return `${header}${Array.from({ length: lines / 8 }, (_, n) => selection(n)).join("")}OpReturn\nOpFunctionEnd\n`;
}

async function median(runs: number, work: (run: number) => Promise<unknown>): Promise<number> {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[runs >> 1] ?? 0;
}

async function measure(peer: Peer): Promise<Map<string, number>> {
  const times = new Map([["Starting", await median(1, () => peer.initialize())]]);
  for (const lines of [1000, 100_000]) {
    const text = oneFunction(lines);
    const size = `${lines.toLocaleString("en")} lines`;
    times.set(`Opening ${size}`, await median(9, (run) => peer.open(`untitled:${lines}-${run}`, text)));
    const column = "%sum0 = OpIAdd %int %on".length;
    const keystroke = (run: number) =>
      peer.edit(
        `untitled:${lines}-0`,
        header.split("\n").length - 1,
        [column, column + 1],
        run % 2 ? "e" : "x",
      );
    times.set(`A keystroke in ${size}`, await median(200, keystroke));
  }
  return times;
}

const native = await withProgram([server], measure);
const wasm = await withWasm(measure);
console.log("| In one function | Native | WebAssembly | Slower by |\n|---|---|---|---|");
for (const [what, time] of native) {
  const other = wasm.get(what) ?? 0;
  console.log(`| ${what} | ${time.toFixed(1)} ms | ${other.toFixed(1)} ms | ${(other / time).toFixed(1)}× |`);
}
