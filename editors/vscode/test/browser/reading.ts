import { divergentIf, lineOf } from "@spvflow/shared/test/modules";
import type { Harness } from "./harness";

export function readingScenarios(harness: Harness): void {
  harness.scenario("shows a diagnostic", async (code) => {
    await code.run("Go to Next Problem (Error, Warning, Info)");
    await code.page.locator(".marker-widget", { hasText: "phi-parent-mismatch" }).waitFor();
    await code.cursorOn(lineOf("OpPhi"));
    await code.page.keyboard.press("Escape");
  });

  harness.scenario("a label's hover names its dominator, as a link", async (code) => {
    await code.goTo(lineOf("%found = OpLabel"), 9);
    await code.run("Show or Focus Hover");
    const hover = code.page.locator(".monaco-hover:visible", { hasText: /Immediate dominator: %body/ });
    await hover.locator("a", { hasText: "%body" }).first().click();
    await code.cursorOn(lineOf("%body = OpLabel"));
  });

  harness.scenario("goes to an instruction number", async (code) => {
    await code.showGraph();
    await code.run("Go to Instruction Number");
    await code.page.locator(".quick-input-title", { hasText: "Go to Instruction Number" }).waitFor();
    await code.page.locator(".quick-input-box input").fill("14");
    await code.page.keyboard.press("Enter");
    await code.cursorOn(lineOf("%entry = OpLabel"));
    await code.blockIs("%entry", "current");
  });

  harness.scenario("inlay hints follow their settings", async (code) => {
    const hint = (text: RegExp) => code.page.locator(".view-line", { hasText: text });
    await hint(/back\sedge/).waitFor();
    await harness.configure({ "spvflow.inlayHints.backEdge": false });
    await hint(/back\sedge/).waitFor({ state: "detached" });
    await code.openFile(await harness.write(divergentIf));
    await hint(/divergent/).waitFor();
    await harness.configure({ "spvflow.inlayHints.divergence": false });
    await hint(/divergent/).waitFor({ state: "detached" });
  });
}
