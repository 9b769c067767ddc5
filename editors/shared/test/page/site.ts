import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { bundleGraphPage } from "../../scripts/bundle";
import { graphPage } from "../../src/graph/page";
import type { FromPage } from "../../src/graph/messages";
import type { Session } from "../session";
import { patienceMilliseconds } from "../tools";

export interface Site {
  /** A new page, tied to the session's presenter. */
  open(session: Session): Promise<Page>;
  stop(): Promise<void>;
}

/** Serves the graph's page on loopback, for Chromium alone. */
export async function startSite(executablePath: string): Promise<Site> {
  const folder = await mkdtemp(join(tmpdir(), "spvflow-"));
  await bundleGraphPage(join(import.meta.dirname, "host/start.ts"), folder);
  const html = graphPage("'self'");
  const server = createServer(({ url = "/" }, response) => {
    if (url === "/") response.end(html);
    else
      readFile(join(folder, basename(url))).then(
        (file) => response.end(file),
        () => response.writeHead(404).end(),
      );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  return {
    async open(session) {
      const page = await browser.newPage({ viewport: { width: 700, height: 800 } });
      page.setDefaultTimeout(patienceMilliseconds);
      await page.exposeFunction("toPresenter", (message: FromPage) => session.presenter.receive(message));
      session.events.on("post", (message) => {
        // One that comes before the page has loaded is lost, as it would be in an editor.
        page.evaluate(`postMessage(${JSON.stringify(message)})`).catch(() => undefined);
      });
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      return page;
    },
    async stop() {
      await browser.close();
      server.close();
      await rm(folder, { recursive: true });
    },
  };
}
