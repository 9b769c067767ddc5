import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import type { Locator } from "playwright-core";
import { binaryEndingIn, lineOf, opReturn, search } from "@spvflow/shared/test/modules";
import type { Harness } from "./harness";

interface Styled {
  getComputedStyle(element: unknown): { getPropertyValue(name: string): string };
}

function styleOf(word: Locator, property: string): Promise<string> {
  return word
    .first()
    .evaluate(
      (element, name) => (globalThis as unknown as Styled).getComputedStyle(element).getPropertyValue(name),
      property,
    );
}

export function graphScenarios(harness: Harness): void {
  harness.scenario(
    "the graph follows the cursor in the editor's colours, leads back to the text, and is saved",
    async (code) => {
      await code.showGraph();
      await code.goTo(lineOf("%body = OpLabel"), 9);
      await code.blockIs("%body", "current");
      assert.equal(
        await styleOf(code.graph.locator("tspan", { hasText: "OpIEqual" }), "fill"),
        await styleOf(code.page.locator(".view-line span span", { hasText: "OpIEqual" }), "color"),
      );
      await code.clickBlock("%found");
      await code.blockIs("%found", "current");
      await code.page.keyboard.press("s");
      await code.page.locator(".quick-input-widget .monaco-list-row", { hasText: ".vscode" }).waitFor();
      const path = await code.page.locator(".quick-input-box input").inputValue();
      await code.page.keyboard.press("Enter");
      await code.page
        .locator(".statusbar")
        .getByText(/^Saved shader\d+-main.svg/)
        .waitFor();
      assert.match(await readFile(path, "utf8"), /^<svg.*OpIEqual/s);
      await code.clickBlock("%body");
      await code.blockIs("%body", "current");
      await code.page.keyboard.press("Enter");
      await code.cursorOn(lineOf("%body = OpLabel"));
    },
  );

  harness.scenario(
    "the graph names its file, keeps off the text, follows a diff view, and outlasts a reload, as does a binary",
    async (code) => {
      const groups = code.page.locator(".editor-group-container");
      const graphTab = groups.nth(1).locator(".tab.active", { hasText: /Control Flow: shader\d+.spvasm/ });
      await code.showGraph();
      await code.clickBlock("%header");
      const other = await harness.write(search.replaceAll("%body", "%other"));
      await code.openFromExplorer(other);
      await code.block("%other").waitFor();
      await graphTab.waitFor();
      await code.run("View: Join All Editor Groups");
      await groups.nth(1).waitFor({ state: "detached" });
      await code.showGraph();
      await graphTab.waitFor();

      await code.run("View: Focus First Editor Group");
      await code.run("File: Compare Active File with Saved");
      await code.page.locator(".monaco-diff-editor").waitFor();
      await code.run("Focus First Side in Active Editor");
      await code.clickBlock("%header");
      await code.blockIs("%header", "current");
      await code.page.keyboard.press("Enter");
      await code.page.locator(".monaco-diff-editor .modified .monaco-editor.focused").waitFor();
      await code.cursorOn(lineOf("%header = OpLabel"));
      await code.run("View: Close Editor");

      const binary = await harness.write(binaryEndingIn(opReturn), "spv");
      await code.openFile(binary);
      await code.openFile(other);
      await code.block("%other").waitFor();
      await code.reload();
      await code.block("%other").waitFor();
      await graphTab.waitFor();
      await groups
        .first()
        .locator(".tab", { hasText: basename(binary) })
        .click();
      await code.block("%4").waitFor();
    },
  );

  harness.scenario(
    "the graph follows a jump while it has the keyboard, and a fix in its card edits the text",
    async (code) => {
      await code.page.locator(".statusbar-item[id='status.problems']").click();
      await code.page.locator(".view-line", { hasText: "%entry = OpLabel" }).click();
      await code.goTo(lineOf("%found = OpLabel"), 9);
      await code.page.keyboard.press("Control+K");
      await code.page.keyboard.press("v");
      await code.blockIs("%found", "current");
      await code.page.keyboard.press("Control+K");
      await code.page.keyboard.press("v");
      await code.graphIsActive();
      await code.page.locator(".markers-panel .marker-message-line", { hasText: "does not branch" }).click();
      await code.blockIs("%header", "current");
      await code.run("View: Toggle Panel Visibility");
      await code.graph.getByLabel("Next error").click();
      await code.graph.locator(".fix", { hasText: "%found" }).first().click();
      await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
      await code.graph.getByText("1 warning").waitFor();
    },
  );

  harness.scenario("a quick fix removes the error from the editor and the graph", async (code) => {
    await code.showGraph();
    await code.blockIs("%header", "error");
    await code.goTo(lineOf("OpPhi"), 62);
    await code.run("Quick Fix");
    await code.page
      .locator(".action-widget .monaco-list-row.action.focused", { hasText: "%found" })
      .waitFor();
    await code.page.keyboard.press("Enter");
    await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
    await code.block("%header").and(code.graph.locator(":not(.error)")).waitFor();
  });
}
