import { search } from "@spvflow/shared/test/modules";
import { test } from "node:test";
import type { Harness } from "./harness";
import type { Workbench } from "./workbench";

const start = `; SPIR-V
OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
%void = OpTypeVoid %fn = OpTypeFunction %void
%f = OpFunction %void None %fn
%entry = OpLabel OpBranch %next_block
%next_block = OpLabel
`;

async function typeUntilOffered(code: Workbench, keys: string, suggestion: string): Promise<void> {
  await code.page.keyboard.type(keys);
  await code.page
    .locator(".suggest-widget.visible .monaco-list-row", { hasText: suggestion })
    .first()
    .waitFor();
}

function lineThatIs(code: Workbench, text: RegExp): Promise<void> {
  return code.page.locator(".monaco-editor.focused .view-line", { hasText: text }).waitFor();
}

/** Its first label is new, and the start of one that exists. */
async function typeBranch(code: Workbench, line: number): Promise<void> {
  await code.goTo(line, 1);
  await code.page.keyboard.type("OpBranchCondition");
  await code.page.keyboard.press("Control+Space");
  await typeUntilOffered(code, "", "OpBranchConditional");
  await code.page.keyboard.press("Tab");
  await lineThatIs(code, /^OpBranchConditional\s%Condition/);
  await code.page.keyboard.type("%c");
  await code.page.keyboard.press("Tab");
  await typeUntilOffered(code, "%next", "%next_block");
  await code.page.keyboard.press("Tab");
  await code.page.keyboard.type("%else");
  await lineThatIs(code, /^OpBranchConditional\s%c\s%next\s%else$/);
}

export function typingScenarios(harness: Harness): void {
  test("Enter ends the line, and Tab takes a suggestion", () =>
    harness.inWindow(async (code) => {
      await code.openFile(await harness.write(start));
      await code.page.locator(".squiggly-error").first().waitFor();
      await code.goTo(7, 1);
      await typeUntilOffered(code, "OpBranch %next", "%next_block");
      await code.page.keyboard.press("Enter");
      await code.cursorOn(8);
      await lineThatIs(code, /^OpBranch\s%next$/);
      await typeUntilOffered(code, "OpSourceExtensi", "OpSourceExtension");
      await code.page.keyboard.press("Tab");
      await lineThatIs(code, /^OpSourceExtension\s"Extension"$/);
    }));

  test("in a completed instruction, Tab goes on to the next operand and keeps what was typed", () =>
    harness.inWindow(async (code) => {
      await code.openFile(await harness.write(start));
      await code.page.locator(".squiggly-error").first().waitFor();
      await typeBranch(code, 7);
      await code.page.locator(".snippet-placeholder").first().waitFor({ state: "detached" });
    }));

  test("in Markdown too, Enter and Tab keep what was typed, unless a suggestion was chosen", () =>
    harness.inWindow(async (code) => {
      await code.openFile(await harness.write("```spirv\n" + start + "\nOpFunctionEnd\n```\n", "md"));
      await code.page.locator(".squiggly-error").first().waitFor();
      await code.goTo(8, 1);
      await typeUntilOffered(code, "%a = OpUndef %vo", "%void");
      await code.page.keyboard.press("Enter");
      await code.cursorOn(9);
      await lineThatIs(code, /^%a\s=\sOpUndef\s%vo$/);
      await typeUntilOffered(code, "OpBranch %next", "%next_block");
      await code.page.keyboard.press("ArrowDown");
      await code.page
        .locator(".suggest-widget .monaco-list-row.focused", { hasText: "%next_block" })
        .waitFor();
      await code.page.keyboard.press("Enter");
      await lineThatIs(code, /^OpBranch\s%next_block$/);
      await code.page.keyboard.press("Enter");
      await typeBranch(code, 10);
    }));

  test("a module pasted into a new editor gets the graph, and hovers with links", () =>
    harness.inWindow(async (code) => {
      await code.openFile(await harness.write(search));
      await code.page.locator(".squiggly-error").waitFor();
      await code.showGraph();
      await code.run("File: New Untitled Text File");
      await code.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
      await code.page.keyboard.insertText(start);
      await code.block("%next_block").waitFor();
      await code.page
        .locator(".view-line", { hasText: "%next_block" })
        .last()
        .hover({ position: { x: 20, y: 8 } });
      await code.page.locator(".monaco-hover:visible a", { hasText: "%entry" }).first().click();
      await code.cursorOn(5);
      await code.run("View: Revert and Close Editor");
    }));
}
