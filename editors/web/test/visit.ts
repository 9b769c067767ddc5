import { needs, patienceMilliseconds } from "@spvflow/shared/test/tools";
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe } from "node:test";
import { deflateSync } from "node:zlib";
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from "playwright-core";
import which from "which";
import { buildSite, serveSite } from "../scripts/site";

const executablePath = which.sync("chromium", { nothrow: true }) ?? "";
let site: Awaited<ReturnType<typeof serveSite>>;
let browser: Browser;

export const fragmentOf = (text: string | Buffer) => `#text=${deflateSync(text).toString("base64url")}`;
export const finding = (page: Page, text: string) => page.locator("#findings article", { hasText: text });
export const block = (page: Page, name: string) =>
  page.frameLocator("#graph").getByRole("button", { name, exact: true });
export const press = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true }).click();
export const isClean = (page: Page) => page.locator("#findings", { hasText: "No findings." }).waitFor();
export const says = (page: Page, text: string) => page.locator("#status", { hasText: text }).waitFor();

export async function keepPicture(page: Page, name: string): Promise<void> {
  const folder = process.env.SPVFLOW_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
}

export async function paste(page: Page, text: string): Promise<void> {
  await page.locator("#editor .cm-content").click();
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText(text);
}

export async function drop(page: Page, bytes: Uint8Array, name = "a.spv"): Promise<void> {
  const dataTransfer = await page.evaluateHandle(`(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([Uint8Array.of(${bytes.join()})], ${JSON.stringify(name)}));
    return dropped;
  })()`);
  await page.locator("#editor .cm-content").dispatchEvent("drop", { dataTransfer });
}

export const line = (page: Page, text: string | RegExp) =>
  page.locator("#editor .cm-line", { hasText: text });

/** Builds and serves the playground for these tests. */
export function describePlayground(name: string, tests: () => void): void {
  describe(name, needs({ chromium: executablePath, SPVFLOW_WASM: process.env.SPVFLOW_WASM }), () => {
    let folder: string;
    before(async () => {
      folder = await mkdtemp(join(tmpdir(), "spvflow-"));
      await buildSite(folder);
      site = await serveSite(folder, 0);
      browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    });
    after(async () => {
      await browser.close();
      await site.stop();
      await rm(folder, { recursive: true });
    });
    tests();
  });
}

/** In a browser with empty storage. Every visit also holds that the page raises no error, and asks for nothing from elsewhere. */
export async function visit(
  fragment: string,
  steps: (page: Page) => Promise<void>,
  device: BrowserContextOptions = {},
) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 850 }, ...device });
  context.setDefaultTimeout(patienceMilliseconds);
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (entry) => {
    // The browser itself logs a download that a test has made to fail.
    if (entry.type() === "error" && !entry.text().includes("ERR_CONNECTION_RESET")) faults.push(entry.text());
  });
  page.on("request", (request) => request.url().includes(site.url) || faults.push(request.url()));
  try {
    await page.goto(site.url + fragment);
    await page.locator("#editor .cm-content").waitFor();
    await steps(page);
  } catch (error) {
    const path = join(tmpdir(), `spvflow-failure-${Date.now()}.png`);
    await page.screenshot({ path });
    console.error(`The page at the failure: ${path}`);
    throw error;
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}
