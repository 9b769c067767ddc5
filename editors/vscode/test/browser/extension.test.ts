import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import which from "which";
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

const source = await readFile(join(import.meta.dirname, "search.spvasm"), "utf8");

function lineOf(text: string): number {
  return source.split("\n").findIndex((line) => line.includes(text)) + 1;
}

function moduleWithSwitch(cases: number): string {
  const numbers = Array.from({ length: cases }, (_, index) => index);
  return [
    source.slice(0, source.indexOf("OpBranch")) + "OpSelectionMerge %end None",
    `OpSwitch %wanted %end ${numbers.map((n) => `${n} %case${n}`).join(" ")}`,
    ...numbers.map((n) => `%case${n} = OpLabel\nOpBranch %end`),
    "%end = OpLabel\nOpReturn\nOpFunctionEnd\n",
  ].join("\n");
}

/** A function of one block that ends in these words. */
function binaryEndingIn(...terminator: number[]): Uint8Array {
  const header = [0x07230203, 0x10000, 0, 5, 0];
  const settings = [0x20011, 1, 0x20011, 5, 0x3000e, 0, 1];
  const code = [0x20013, 1, 0x30021, 2, 1, 0x50036, 1, 3, 0, 2, 0x200f8, 4, ...terminator, 0x10038];
  return new Uint8Array(Uint32Array.from([...header, ...settings, ...code]).buffer);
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
    "the graph shows constructs, errors and dead blocks, and a click goes to the block",
    async (code) => {
      await code.showGraph();
      await code.graph.locator(".cluster.loop").waitFor();
      await code.goTo(lineOf("%body = OpLabel"), 9);
      await code.blockIs("%body", "current");
      await code.blockIs("%header", "error");
      await code.blockIs("%spare", "dead");
      await code.clickBlock("%latch");
      await code.cursorOn(lineOf("%latch = OpLabel"));
      await code.blockIs("%latch", "current");
    },
  );

  scenario("the graph zooms, and switches to the dominator tree", async (code) => {
    await code.showGraph();
    const width = async () => (await code.block("%body").boundingBox())?.width ?? NaN;
    const fitted = await width();
    await code.graph.getByLabel("Zoom out").click();
    assert.ok((await width()) < fitted);

    await code.graph.getByLabel("Dominator tree").check();
    await code.graph.locator(".cluster.loop").waitFor({ state: "detached" });
    assert.equal(await code.graph.locator("#canvas .edge").count(), 6);
    await code.graph.getByLabel("Dominator tree").uncheck();
    await code.graph.locator(".cluster.loop").waitFor();
    await code.clickBlock("%header");
    await code.cursorOn(lineOf("%header = OpLabel"));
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

  scenario("a function of 15,000 blocks is collapsed, and opens around the cursor", async (code) => {
    await code.showGraph();
    await code.openFile(await stage.write(moduleWithSwitch(15_000)));
    await code.graph.getByText(/^15,002 blocks, [\d,]+ collapsed$/).waitFor();
    await code.goTo(lineOf("%entry = OpLabel") + 3 + 2 * 9_000, 1);
    await code.blockIs("%case9000", "current");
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
    "once the workspace is trusted its server path counts, and a missing server is explained",
    async (code) => {
      // The palette lists this command only late in a window's start, and does not refresh while it is open.
      await code.page.locator(".statusbar").getByText("Restricted Mode").click();
      await code.page
        .getByRole("button", { name: /^Trust\b/ })
        .first()
        .click();
      await code.page
        .locator(".notification-toast", { hasText: "spvflow.server.path does not start" })
        .waitFor();
    },
    "discard",
  );
});
