import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A loop around a selection, with one error in a phi and one dead block. */
export const search = readFileSync(join(import.meta.dirname, "browser/search.spvasm"), "utf8");

const declarations = search.slice(0, search.indexOf("; Counts"));

/** From 0. */
export function lineIn(text: string, part: string): number {
  const line = text.split("\n").findIndex((one) => one.includes(part));
  if (line < 0) throw new Error(`no line has ${part}`);
  return line;
}

/** Each body is a function's blocks. The first function is %main. */
export function moduleOf(...bodies: string[]): string {
  const functions = bodies.map(
    (body, index) =>
      `%${index === 0 ? "main" : `f${index}`} = OpFunction %void None %signature\n${body}\nOpFunctionEnd\n`,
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
