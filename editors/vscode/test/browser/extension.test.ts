import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { chmod, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { after, before, describe, test } from "node:test";
import type { Locator } from "playwright-core";
import which from "which";
import { lineIn, search as source } from "../modules";
import { needs } from "../tools";
import { Stage } from "./stage";
import { typingScenarios } from "./typing";
import type { Workbench } from "./workbench";

const { VSIX: vsix = "", EDITOR_TOOLS: tools = "" } = process.env;
const executablePath = which.sync("chromium", { nothrow: true }) ?? "";
const required = needs({
  VSIX: vsix,
  "code-server in EDITOR_TOOLS": tools && existsSync(join(tools, "share/code-server")),
  chromium: executablePath,
});

function lineOf(text: string): number {
  return lineIn(source, text) + 1;
}

/** A function of one block that ends in these words. */
function binaryEndingIn(...terminator: number[]): Uint8Array {
  const header = [0x07230203, 0x10000, 0, 5, 0];
  const settings = [0x20011, 1, 0x20011, 5, 0x3000e, 0, 1];
  const code = [0x20013, 1, 0x30021, 2, 1, 0x50036, 1, 3, 0, 2, 0x200f8, 4, ...terminator, 0x10038];
  return new Uint8Array(Uint32Array.from([...header, ...settings, ...code]).buffer);
}

/** The first time, it never answers `initialize`. */
const hangsOnce = `#!/bin/sh
if [ "$1" = lsp ] && mkdir has-hung; then exec sleep 600; fi
exec "$HOME"/extensions/spvflow*/out/spvflow "$@"
`;

interface Styled {
  getComputedStyle(element: unknown): { getPropertyValue(name: string): string };
}

const stage = new Stage();

/** A test that starts in its own copy of search.spvasm, once the server has checked that. */
function scenario(name: string, steps: (code: Workbench) => Promise<void>, afterwards?: "discard"): void {
  test(name, () =>
    stage.inWindow(async (code) => {
      await code.openFile(await stage.write(source));
      await code.page.locator(".squiggly-error").waitFor();
      await steps(code);
    }, afterwards),
  );
}

describe("the packaged extension in VS Code", required, () => {
  before(() => stage.start({ tools, vsix, chromium: executablePath }));
  after(() => stage.stop());

  typingScenarios(stage);

  scenario("shows a diagnostic", async (code) => {
    await code.run("Go to Next Problem (Error, Warning, Info)");
    await code.page.locator(".marker-widget", { hasText: "phi-parent-mismatch" }).waitFor();
    await code.cursorOn(lineOf("OpPhi"));
    await code.page.keyboard.press("Escape");
  });

  scenario("a label's hover names its dominator, as a link", async (code) => {
    await code.goTo(lineOf("%found = OpLabel"), 9);
    await code.run("Show or Focus Hover");
    const hover = code.page.locator(".monaco-hover:visible", { hasText: /Immediate dominator: %body/ });
    await hover.locator("a", { hasText: "%body" }).first().click();
    await code.cursorOn(lineOf("%body = OpLabel"));
  });

  scenario(
    "the graph follows the cursor in the editor's colours, leads back to the text, and is saved",
    async (code) => {
      await code.showGraph();
      await code.goTo(lineOf("%body = OpLabel"), 9);
      await code.blockIs("%body", "current");
      const colour = async (word: Locator, property: string) =>
        word
          .first()
          .evaluate(
            (element, name) =>
              (globalThis as unknown as Styled).getComputedStyle(element).getPropertyValue(name),
            property,
          );
      assert.equal(
        await colour(code.graph.locator("tspan", { hasText: "OpIEqual" }), "fill"),
        await colour(code.page.locator(".view-line span span", { hasText: "OpIEqual" }), "color"),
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

  scenario(
    "the graph names its file, keeps off the text, follows a diff view, and outlasts a reload",
    async (code) => {
      const groups = code.page.locator(".editor-group-container");
      const graphTab = groups.nth(1).locator(".tab.active", { hasText: /Control Flow: shader\d+.spvasm/ });
      await code.showGraph();
      await code.clickBlock("%header");
      await code.openFile(await stage.write(source.replaceAll("%body", "%other")));
      await code.block("%other").waitFor();
      await graphTab.waitFor();
      await code.run("View: Join All Editor Groups");
      await groups.nth(1).waitFor({ state: "detached" });
      await code.showGraph();
      await graphTab.waitFor();

      await code.run("View: Focus First Editor Group");
      await code.run("File: Compare Active File with Saved");
      await code.page.locator(".monaco-diff-editor").waitFor();
      await code.run("Focus Secondary Side in Active Editor");
      await code.clickBlock("%header");
      await code.blockIs("%header", "current");
      await code.page.keyboard.press("Enter");
      await code.page.locator(".monaco-diff-editor .modified .monaco-editor.focused").waitFor();
      await code.cursorOn(lineOf("%header = OpLabel"));
      await code.run("View: Close Editor");

      await code.reload();
      await code.block("%other").waitFor();
      await graphTab.waitFor();
    },
  );

  scenario("Enter after a label that is not written yet gives one new line", async (code) => {
    const line = lineOf("OpBranch %latch");
    await code.goTo(line, 99);
    for (let left = "latch".length; left > 0; left--) await code.page.keyboard.press("Backspace");
    await code.page.keyboard.type("he");
    await code.page.locator(".suggest-widget.visible .monaco-list-row", { hasText: "%header" }).waitFor();
    await code.page.keyboard.press("Enter");
    await code.cursorOn(line + 1);
    await code.page.locator(".view-line", { hasText: /OpBranch\s%he$/ }).waitFor();
  });

  scenario("a fix in the graph's card edits the text", async (code) => {
    await code.showGraph();
    await code.graph.getByLabel("Next error").click();
    await code.graph.locator(".fix", { hasText: "%found" }).first().click();
    await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
    await code.graph.getByText("1 warning").waitFor();
    await code.run("File: Save All");
  });

  scenario("a quick fix removes the error from the editor and the graph", async (code) => {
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

  scenario("goes to an instruction number", async (code) => {
    await code.showGraph();
    await code.run("Go to Instruction Number");
    await code.page.locator(".quick-input-title", { hasText: "Go to Instruction Number" }).waitFor();
    await code.page.locator(".quick-input-box input").fill("14");
    await code.page.keyboard.press("Enter");
    await code.cursorOn(lineOf("%entry = OpLabel"));
    await code.blockIs("%entry", "current");
  });

  scenario("a restarted server goes on serving the graph", async (code) => {
    await code.showGraph();
    await code.run("Restart Language Server");
    await code.goTo(lineOf("%spare = OpLabel"), 13);
    await code.page.keyboard.type("2");
    await code.blockIs("%spare2", "current");
  });

  scenario("a changed setting reaches the server", async (code) => {
    const hint = code.page.locator(".view-line", { hasText: /back\sedge/ });
    await hint.waitFor();
    await stage.configure({ "spvflow.inlayHints.backEdge": false });
    await hint.waitFor({ state: "detached" });
  });

  test("assembly in Markdown and, once asked for, in C++ gets diagnostics and the graph", () =>
    stage.inWindow(async (code) => {
      await code.openFile(await stage.write("```spirv\n" + source + "```\n", "md"));
      await code.page.locator(".squiggly-error").waitFor();
      await code.showGraph();
      await code.blockIs("%header", "error");
      await code.closeEditors();
      await code.openFile(await stage.write(`auto text = R"(${source})";\n`, "cpp"));
      await stage.configure({ "spvflow.embedded.cpp": true });
      await code.page.locator(".squiggly-error").waitFor();
    }, "discard"));

  // A new window opens a file as text until it has read the manifests, so this too starts from a checked file.
  scenario("a binary opens as assembly, and follows its file", async (code) => {
    const [branch, leave] = [0x200f9, 0x100fd];
    const path = await stage.write(binaryEndingIn(branch, 4), "spv");
    await code.openFile(path);
    await code.page.locator(`[data-uri$="${path}"] .squiggly-error`).first().waitFor();
    await writeFile(path, binaryEndingIn(leave));
    await code.page.locator(".view-line", { hasText: "OpReturn" }).waitFor();
    await code.page.locator(".squiggly-error").first().waitFor({ state: "detached" });
    await code.showGraph();
  });

  test("a glslang listing is recognised", () =>
    stage.inWindow(async (code) => {
      await code.openFile(await stage.write("a.vert\n// Module Version 10000\n", "out"));
      await code.page.locator(".statusbar").getByText("SPIR-V Assembly").waitFor();
    }));

  scenario(
    "once trusted, a wrong server path gets one message, and a server that hangs can be restarted",
    async (code) => {
      // The palette lists this command only late in a window's start, and does not refresh while it is open.
      await code.page.locator(".statusbar").getByText("Restricted Mode").click();
      await code.page
        .getByRole("button", { name: /^Trust\b/ })
        .first()
        .click();
      const toasts = code.page.locator(".notification-toast", { hasText: /spvflow/ });
      await toasts
        .filter({ hasText: "spvflow.server.path was not found" })
        .getByRole("button", { name: "Open Setting" })
        .waitFor();
      await code.page.locator(".squiggly-error").waitFor({ state: "detached" });

      const script = await stage.write(hangsOnce, "sh");
      await chmod(script, 0o755);
      await stage.configure({ "spvflow.server.path": `\${workspaceFolder}/${basename(script)}` });
      await code.page.locator(".explorer-item", { hasText: "has-hung" }).waitFor();
      await code.run("Restart Language Server");
      await code.page.locator(".squiggly-error").waitFor();
      await code.run("Notifications: Show Notifications");
      const messages = code.page.locator(".notifications-center .notification-list-item", {
        hasText: /spvflow/,
      });
      await messages.first().waitFor();
      assert.equal(await messages.count(), 1);
    },
    "discard",
  );
});
