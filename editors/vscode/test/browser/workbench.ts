import { basename } from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";

/** VS Code's window, driven as a person would. */
export class Workbench {
  readonly graph: FrameLocator;

  constructor(readonly page: Page) {
    this.graph = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  async open(host: string, folder: string): Promise<void> {
    await this.page.goto(`http://${host}/?${new URLSearchParams({ folder }).toString()}`);
    await this.started();
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.run("Developer: Reload Window")]);
    await this.started();
  }

  /** The palette lists this command only late in a window's start, and does not refresh while it is open. */
  async trustWorkspace(): Promise<void> {
    const restricted = this.page.locator(".statusbar").getByText("Restricted Mode");
    await restricted.click();
    await this.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await restricted.waitFor({ state: "detached" });
    await this.closeModalEditor();
  }

  async closeModalEditor(): Promise<void> {
    const modal = this.page.locator(".monaco-modal-editor-block");
    await modal.getByRole("button", { name: /^Close Modal/ }).click();
    await modal.waitFor({ state: "detached" });
  }

  async closeEditors(): Promise<void> {
    const edited = this.page.locator(".tabs-container .tab.dirty").first();
    if (await edited.isVisible()) await this.run("File: Save All");
    await edited.waitFor({ state: "detached" });
    await this.run("View: Close All Editors");
    await this.page.locator(".tabs-container .tab").first().waitFor({ state: "detached" });
  }

  async run(command: string): Promise<void> {
    await this.pick(`>${command}`, command);
  }

  /** By its whole path, which needs no search of the folder. */
  async openFile(path: string): Promise<void> {
    // A recent file whose name only starts so, as a.spvasm does for a.spv, is listed sooner.
    await this.pick(path, new RegExp(`^${basename(path).replaceAll(".", "\\.")}$`));
    await this.editing(path);
  }

  /** For when the graph has the focus: a picker hands that back as it closes, which can overtake the new editor. */
  async openFromExplorer(path: string): Promise<void> {
    await this.page.locator(".explorer-folders-view").getByText(basename(path)).dblclick();
    await this.editing(path);
  }

  async showGraph(): Promise<void> {
    await this.run("Show Control Flow Graph");
    await this.graph.locator("#canvas .node").first().waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pick(`:${line}:${column}`, `line ${line}`);
    await this.cursorOn(line);
  }

  async cursorOn(line: number): Promise<void> {
    await this.page.locator(".statusbar").getByText(`Ln ${line},`).waitFor();
  }

  /**
   * VS Code learns that a webview has the focus by polling. If the click's jump overtook that news, the graph would
   * become the active editor again after it. So the button stays down until the news has arrived.
   */
  async clickBlock(id: string): Promise<void> {
    await this.block(id).locator(".name").hover();
    await this.page.mouse.down();
    await this.graphIsActive();
    await this.page.mouse.up();
  }

  async graphIsActive(): Promise<void> {
    await this.page
      .locator(".editor-group-container.active .tab.active", { hasText: "Control Flow" })
      .waitFor();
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

  /** While it starts, VS Code moves the focus, which would close a picker. */
  private async started(): Promise<void> {
    await this.page.waitForFunction('performance.getEntriesByName("code/didStartWorkbench").length > 0');
  }

  private async editing(path: string): Promise<void> {
    await this.page.locator(`.monaco-editor.focused[data-uri$="${path}"]`).waitFor();
  }

  private async pick(query: string, entry: string | RegExp): Promise<void> {
    const picker = this.page.locator(".quick-input-widget");
    await this.page.locator(".command-center-center").click();
    await picker.locator(".quick-input-box input").fill(query);
    await picker.locator(".monaco-list-row .label-name", { hasText: entry }).first().click();
  }
}
