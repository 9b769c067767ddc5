import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { chromium, type Browser, type Page } from "playwright-core";
import which from "which";
import { needs } from "../tools";
import { startCodeServer, type CodeServer } from "./codeServer";
import { Workbench } from "./workbench";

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

// The steps share one window and run in order. Until the last, the workspace is untrusted and
// names a server that does not exist, so they also show that this setting is ignored.
describe("the packaged extension in VS Code", required, () => {
  let home: string;
  let server: CodeServer | undefined;
  let browser: Browser | undefined;
  let page: Page;
  let code: Workbench;

  before(async () => {
    home = await mkdtemp(join(tmpdir(), "spvflow-"));
    const folder = join(home, "shaders");
    await mkdir(join(folder, ".vscode"), { recursive: true });
    await writeFile(
      join(folder, ".vscode/settings.json"),
      JSON.stringify({ "spvflow.server.path": "./absent" }),
    );
    await writeFile(join(folder, "search.spvasm"), source);
    await writeFile(join(folder, "wide.spvasm"), moduleWithSwitch(15_000));
    server = await startCodeServer(tools, vsix, home);
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    page = await browser.newPage({ viewport: { width: 1500, height: 900 } });
    page.setDefaultTimeout(60_000);
    code = new Workbench(page);
    await code.open(server.host, folder, "search.spvasm");
  });

  after(async () => {
    await browser?.close();
    await server?.stop();
    await rm(home, { recursive: true, force: true, maxRetries: 3 });
  });

  test("shows a diagnostic", async () => {
    await page.locator(".squiggly-error").waitFor();
    await code.run("Go to Next Problem (Error, Warning, Info)");
    await page.locator(".marker-widget", { hasText: "phi-parent-mismatch" }).waitFor();
    await code.cursorOn(lineOf("OpPhi"));
    await page.keyboard.press("Escape");
  });

  test("a label's hover names its dominator, as a link", async () => {
    await code.goTo(lineOf("%found = OpLabel"), 9);
    await code.run("Show or Focus Hover");
    const hover = page.locator(".monaco-hover:visible", { hasText: /Immediate dominator: %body/ });
    await hover.locator("a", { hasText: "%body" }).first().click();
    await code.cursorOn(lineOf("%body = OpLabel"));
  });

  test("the graph shows constructs, errors and dead blocks, and a click goes to the block", async () => {
    await code.run("Show Control Flow Graph");
    await code.graph.locator(".cluster.loop").waitFor();
    await code.blockIs("%body", "current");
    await code.blockIs("%header", "error");
    await code.blockIs("%spare", "dead");
    await code.clickGoesTo("%latch", lineOf("%latch = OpLabel"));
    await code.blockIs("%latch", "current");
  });

  test("the graph zooms, and switches to the dominator tree", async () => {
    const width = async () => (await code.block("%body").boundingBox())?.width ?? NaN;
    const fitted = await width();
    await code.graph.getByLabel("Zoom out").click();
    assert.ok((await width()) < fitted);

    await code.graph.getByLabel("Dominator tree").check();
    await code.graph.locator(".cluster.loop").waitFor({ state: "detached" });
    assert.equal(await code.graph.locator("#canvas .edge").count(), 6);
    await code.graph.getByLabel("Dominator tree").uncheck();
    await code.clickGoesTo("%header", lineOf("%header = OpLabel"));
  });

  test("a quick fix removes the error from the editor and the graph", async () => {
    await code.goTo(lineOf("OpPhi"), 62);
    await code.run("Quick Fix");
    await page.locator(".action-widget .monaco-list-row.action.focused", { hasText: "%found" }).waitFor();
    await page.keyboard.press("Enter");
    await page.locator(".squiggly-error").waitFor({ state: "detached" });
    await code.block("%header").and(code.graph.locator(":not(.error)")).waitFor();
  });

  test("goes to an instruction number", async () => {
    await code.run("Go to Instruction Number");
    await page.locator(".quick-input-title", { hasText: "Go to Instruction Number" }).waitFor();
    await page.locator(".quick-input-box input").fill("14");
    await page.keyboard.press("Enter");
    await code.cursorOn(lineOf("%entry = OpLabel"));
    await code.blockIs("%entry", "current");
  });

  test("a restarted server goes on serving the graph", async () => {
    await code.run("Restart Language Server");
    await code.goTo(lineOf("%spare = OpLabel"), 13);
    await page.keyboard.type("2");
    await code.blockIs("%spare2", "current");
  });

  test("a changed setting reaches the server", async () => {
    const hint = page.locator(".view-line", { hasText: /back\sedge/ });
    await hint.waitFor();
    await code.run("Open User Settings");
    await page.locator(".settings-editor .suggest-input-container .monaco-editor.focused").waitFor();
    await page.keyboard.insertText("@id:spvflow.inlayHints.backEdge");
    await page.getByRole("checkbox", { name: "spvflow.inlayHints.backEdge" }).uncheck();
    // The editor saves after a delay, and forgets the change if it is closed first.
    await page.locator(".setting-item-contents.is-configured").waitFor();
    await page.keyboard.press("Escape");
    await page.locator(".settings-editor").waitFor({ state: "hidden" });
    await hint.waitFor({ state: "detached" });
  });

  test("a function of 15,000 blocks is collapsed, and opens around the cursor", async () => {
    await code.openFile("wide.spvasm");
    await code.graph.getByText(/^15,002 blocks, [\d,]+ collapsed$/).waitFor();
    await code.goTo(lineOf("%entry = OpLabel") + 3 + 2 * 9_000, 1);
    await code.blockIs("%case9000", "current");
  });

  test("once the workspace is trusted its server path counts, and a missing server is explained", async () => {
    await code.run("Manage Workspace Trust");
    await page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await page.locator(".notification-toast", { hasText: "spvflow.server.path does not start" }).waitFor();
  });
});
