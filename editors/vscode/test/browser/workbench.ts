import type { FrameLocator, Locator, Page } from "playwright-core";

/** VS Code's window, driven as a person would. */
export class Workbench {
  readonly graph: FrameLocator;

  constructor(readonly page: Page) {
    this.graph = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  async open(host: string, folder: string, file: string): Promise<void> {
    const payload = JSON.stringify([["openFile", `vscode-remote://${host}${folder}/${file}`]]);
    await this.page.goto(`http://${host}/?${new URLSearchParams({ folder, payload }).toString()}`);
  }

  async run(command: string): Promise<void> {
    await this.pick(`>${command}`, command);
  }

  async openFile(name: string): Promise<void> {
    await this.pick(name, name);
    await this.page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pick(`:${line}:${column}`, `line ${line}`);
    await this.cursorOn(line);
  }

  async cursorOn(line: number, options?: { timeout: number }): Promise<void> {
    await this.page.locator(".statusbar").getByText(`Ln ${line},`).waitFor(options);
  }

  /**
   * VS Code polls a webview's focus. A late poll can make the graph the active editor again, which hides the
   * cursor's line from the status bar, so the click is tried more than once.
   */
  async clickGoesTo(id: string, line: number, tries = 4): Promise<void> {
    await this.block(id).click({ delay: 100 });
    try {
      await this.cursorOn(line, { timeout: 10_000 });
    } catch (error) {
      if (tries === 1) throw error;
      await this.clickGoesTo(id, line, tries - 1);
    }
  }

  /** A node of the graph. */
  block(id: string): Locator {
    return this.graph.getByRole("button", { name: id, exact: true });
  }

  async blockIs(id: string, state: "current" | "error" | "dead"): Promise<void> {
    await this.block(id)
      .and(this.graph.locator(`.${state}`))
      .waitFor();
  }

  private async pick(query: string, entry: string): Promise<void> {
    const picker = this.page.locator(".quick-input-widget");
    await this.page.locator(".command-center-center").click();
    await picker.locator(".quick-input-box input").fill(query);
    await picker.locator(".monaco-list-row", { hasText: entry }).first().click();
  }
}
