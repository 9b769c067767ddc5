import { test } from "node:test";
import type { Stage } from "./stage";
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

export function typingScenarios(stage: Stage): void {
  test("Enter ends the line, and Tab takes a suggestion", () =>
    stage.inWindow(async (code) => {
      await code.openFile(await stage.write(start));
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

  test("in a completed instruction, Tab takes a suggestion and goes on to the next operand", () =>
    stage.inWindow(async (code) => {
      await code.openFile(await stage.write(start));
      await code.page.locator(".squiggly-error").first().waitFor();
      await code.goTo(7, 1);
      await typeUntilOffered(code, "%r = OpFunctionCal", "OpFunctionCall");
      await code.page.keyboard.press("Tab");
      await lineThatIs(code, /OpFunctionCall\s%ResultType\s%Function$/);
      await typeUntilOffered(code, "%vo", "%void");
      await code.page.keyboard.press("Tab");
      await code.page.locator(".statusbar").getByText(`(${"%Function".length} selected)`).waitFor();
      await code.page.keyboard.type("%f");
      await lineThatIs(code, /OpFunctionCall\s%void\s%f$/);
      await code.page.locator(".snippet-placeholder").first().waitFor({ state: "detached" });
    }));

  test("a hover in an untitled file has links", () =>
    stage.inWindow(async (code) => {
      await code.run("File: New Untitled Text File");
      await code.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
      await code.page.keyboard.insertText(start);
      await code.page.locator(".squiggly-error").first().waitFor();
      await code.page
        .locator(".view-line", { hasText: "%next_block" })
        .last()
        .hover({ position: { x: 20, y: 8 } });
      await code.page.locator(".monaco-hover:visible a", { hasText: "%entry" }).first().click();
      await code.cursorOn(5);
      await code.run("View: Revert and Close Editor");
    }));
}
