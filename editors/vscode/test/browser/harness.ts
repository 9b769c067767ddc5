import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { chromium, type Browser } from "playwright-core";
import { search } from "@spvflow/shared/test/modules";
import { patienceMilliseconds } from "@spvflow/shared/test/tools";
import { startCodeServer, type CodeServer } from "./codeServer";
import { Workbench } from "./workbench";

type Steps = (code: Workbench) => Promise<void>;

/** "discard" is for a test that changes its window for good. A failed test's is always discarded. */
type Afterwards = "reuse" | "discard";

/**
 * Gives each test a window with no editor open, and files of its own. The workspace is untrusted and names a server
 * that does not exist, so every test also shows that this setting is ignored.
 *
 * A window takes many seconds to start, so one that a test has left in order serves the next.
 */
export class Harness {
  private home: string | undefined;
  private server: CodeServer | undefined;
  private browser: Browser | undefined;
  private spare: Workbench | undefined;
  private files = 0;

  async start(
    programs: { tools: string; vsix: string; chromium: string },
    settings: object = {},
  ): Promise<void> {
    this.home = await mkdtemp(join(tmpdir(), "spvflow-"));
    await mkdir(join(this.folder, ".vscode"), { recursive: true });
    this.server = await startCodeServer(programs.tools, programs.vsix, this.home, settings);
    this.browser = await chromium.launch({
      executablePath: programs.chromium,
      args: ["--disable-gpu", "--disable-quic"],
    });
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    await this.server?.stop();
    if (this.home) await rm(this.home, { recursive: true, force: true, maxRetries: 3 });
  }

  /** A test that starts in its own copy of search.spvasm, once the server has checked that. */
  scenario(name: string, steps: Steps, afterwards?: Afterwards): void {
    test(name, () =>
      this.inWindow(async (code) => {
        await code.openFile(await this.write(search));
        await code.page.locator(".squiggly-error").waitFor();
        await steps(code);
      }, afterwards),
    );
  }

  async inWindow(steps: Steps, afterwards: Afterwards = "reuse"): Promise<void> {
    await this.configure({});
    const code = this.spare ?? (await this.newWindow());
    this.spare = undefined;
    try {
      await steps(code);
      if (afterwards === "discard") return;
      await code.closeEditors();
      this.spare = code;
    } catch (error) {
      const path = join(tmpdir(), `spvflow-failure-${Date.now()}.png`);
      await code.page.screenshot({ path });
      console.error(`The window at the failure: ${path}`);
      throw error;
    } finally {
      if (!this.spare) await code.page.close();
    }
  }

  /** Returns the path of a new file. */
  async write(text: string | Uint8Array, extension = "spvasm"): Promise<string> {
    const path = join(this.folder, `shader${++this.files}.${extension}`);
    await writeFile(path, text);
    return path;
  }

  async writeConfiguration(text: string): Promise<void> {
    await writeFile(join(this.folder, ".spvflow.toml"), text);
  }

  async writeProgram(name: string, script: string): Promise<string> {
    const path = join(this.folder, name);
    await writeFile(path, script, { mode: 0o755 });
    return path;
  }

  /** In the workspace, since code-server does not watch the user's settings.json. */
  async configure(settings: object): Promise<void> {
    // In one step, or VS Code could read an empty file and take that for a change.
    const draft = join(started(this.home), "settings.json");
    await writeFile(draft, JSON.stringify({ "spvflow.server.path": "./absent", ...settings }));
    await rename(draft, join(this.folder, ".vscode/settings.json"));
  }

  private get folder(): string {
    return join(started(this.home), "shaders");
  }

  /** A page has storage of its own, and that is where VS Code keeps its layout and whom it trusts. */
  private async newWindow(): Promise<Workbench> {
    const page = await started(this.browser).newPage({ viewport: { width: 1500, height: 900 } });
    page.setDefaultTimeout(patienceMilliseconds);
    const code = new Workbench(page);
    await code.open(started(this.server).host, this.folder);
    return code;
  }
}

function started<Part>(part: Part | undefined): Part {
  if (part === undefined) throw new Error("the harness has not been started");
  return part;
}
