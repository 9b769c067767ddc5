import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A loop around a selection, with one error in a phi and one dead block. */
export const search = readFileSync(join(import.meta.dirname, "search.spvasm"), "utf8");

const declarations = search.slice(0, search.indexOf("; Counts"));

/** From 0. */
export function lineIn(text: string, part: string): number {
  const line = text.split("\n").findIndex((one) => one.includes(part));
  if (line < 0) throw new Error(`no line has ${part}`);
  return line;
}

/** In `search`, as an editor counts. */
export function lineOf(part: string): number {
  return lineIn(search, part) + 1;
}

/** Each body is a function's blocks. The first function is %main. */
export function moduleOf(...bodies: string[]): string {
  const functions = bodies.map(
    (body, index) =>
      `%${index === 0 ? "main" : `f${index}`} = OpFunction %void None %func_type\n${body}\nOpFunctionEnd\n`,
  );
  return `${declarations}%maybe = OpUndef %bool\n${functions.join("")}`;
}

export const strayBranch = moduleOf(`%entry = OpLabel
OpSelectionMerge %join None
OpBranchConditional %maybe %then %else
%then = OpLabel
OpBranch %first
%else = OpLabel
OpBranch %join
%join = OpLabel
OpSelectionMerge %end None
OpSwitch %wanted %end 1 %first 2 %second
%first = OpLabel
OpBranch %second
%second = OpLabel
OpBranch %end
%end = OpLabel
OpReturn`);

export const divergentIf = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %lane_in
OpExecutionMode %main LocalSize 32 1 1
OpDecorate %lane_in BuiltIn LocalInvocationIndex
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%input = OpTypePointer Input %uint
%func_type = OpTypeFunction %void
%zero = OpConstant %uint 0
%lane_in = OpVariable %input Input
%main = OpFunction %void None %func_type
%entry = OpLabel
%lane = OpLoad %uint %lane_in
%leads = OpIEqual %bool %lane %zero
OpSelectionMerge %join None
OpBranchConditional %leads %then %join
%then = OpLabel
OpBranch %join
%join = OpLabel
OpReturn
OpFunctionEnd
`;

export function moduleWithSwitch(cases: number): string {
  const numbers = Array.from({ length: cases }, (_, index) => index);
  return moduleOf(
    [
      "%entry = OpLabel\nOpSelectionMerge %end None",
      `OpSwitch %wanted %end ${numbers.map((n) => `${n} %case${n}`).join(" ")}`,
      ...numbers.map((n) => `%case${n} = OpLabel\nOpBranch %end`),
      "%end = OpLabel\nOpReturn",
    ].join("\n"),
  );
}

/** One `if` after another: %if0, %then0, %if1 and so on. */
export function moduleWithIfs(count: number): string {
  const ifs = Array.from(
    { length: count },
    (_, n) => `%if${n} = OpLabel
%sum${n} = OpIAdd %uint %wanted %one
OpSelectionMerge %if${n + 1} None
OpBranchConditional %maybe %then${n} %if${n + 1}
%then${n} = OpLabel
OpBranch %if${n + 1}
`,
  );
  return moduleOf(`${ifs.join("")}%if${count} = OpLabel\nOpReturn`);
}

export const [opBranch, opReturn] = [0x200f9, 0x100fd];

/** A function of one block, %4, that ends in these words. */
export function binaryEndingIn(...terminator: number[]): Uint8Array {
  const header = [0x07230203, 0x10000, 0, 5, 0];
  const settings = [0x20011, 1, 0x20011, 5, 0x3000e, 0, 1];
  const code = [0x20013, 1, 0x30021, 2, 1, 0x50036, 1, 3, 0, 2, 0x200f8, 4, ...terminator, 0x10038];
  return new Uint8Array(Uint32Array.from([...header, ...settings, ...code]).buffer);
}
