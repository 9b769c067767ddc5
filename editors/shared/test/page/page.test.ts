import { instance } from "@viz-js/viz";
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import type { Page } from "playwright-core";
import which from "which";
import { divergentIf, lineIn, moduleOf, moduleWithIfs, search, strayBranch } from "../modules";
import { server, Session } from "../session";
import { needs, patienceMilliseconds } from "../tools";
import { startSite, type Site } from "./site";

const executablePath = which.sync("chromium", { nothrow: true }) ?? "";
let site: Site;

function scenario(
  name: string,
  text: string,
  cursor: string,
  steps: (page: Page, session: Session) => Promise<void>,
) {
  test(name, () =>
    Session.of(text, cursor, async (session) => {
      const page = await site.open(session);
      try {
        await page.locator("#canvas .current").waitFor();
        await steps(page, session);
      } finally {
        await page.close();
      }
    }),
  );
}

function node(title: string, state = ""): string {
  return `#canvas .node${state}[aria-label="${title}"]`;
}

/** Waits until the element is wholly within the canvas, and above any card. */
async function inSight(page: Page, selector: string): Promise<void> {
  // The page's policy forbids what waitForFunction does.
  await page.evaluate(`(async () => {
    for (const signal = AbortSignal.timeout(${patienceMilliseconds}); ; await new Promise(requestAnimationFrame)) {
      signal.throwIfAborted();
      const [box, frame, cards] = [${JSON.stringify(selector)}, "main", "#cards"]
        .map((one) => document.querySelector(one)?.getBoundingClientRect());
      if (box?.left >= frame.left && box.right <= frame.right && box.top >= frame.top
        && box.bottom <= frame.bottom - cards.height) return;
    }
  })()`);
}

async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

function styleOf(page: Page, selector: string, property: string): Promise<string> {
  return page.evaluate(`getComputedStyle(document.querySelector(${JSON.stringify(selector)})).${property}`);
}

describe("the graph's page in Chromium", needs({ SPVFLOW: server, chromium: executablePath }), () => {
  before(async () => (site = await startSite(executablePath)));
  after(() => site.stop());

  scenario(
    "among 4,000 blocks the cursor's stays in sight through folding and resizing",
    moduleWithIfs(2_000),
    "%then1500 =",
    async (page, session) => {
      await inSight(page, node("%then1500", ".current"));
      await press(page, "c");
      await inSight(page, node("selection %if1500", ".current.collapsed"));
      await press(page, "e");
      await inSight(page, node("%then1500", ".current"));
      await page.setViewportSize({ width: 420, height: 380 });
      await inSight(page, node("%then1500", ".current"));
      session.putCursorOn("%if7 =");
      await inSight(page, node("%if7", ".current"));
    },
  );

  scenario(
    "a small graph refits as the panel is resized, and zooms by key",
    moduleWithIfs(1),
    "%if0 =",
    async (page) => {
      const width = async () => (await page.locator(node("%if0")).boundingBox())?.width ?? NaN;
      const roomy = await width();
      await page.setViewportSize({ width: 400, height: 520 });
      await inSight(page, "#drawing");
      const fitted = await width();
      assert.ok(fitted < roomy);
      await press(page, "+");
      assert.ok((await width()) > fitted);
      assert.ok(await page.locator("#minimap").isHidden());
    },
  );

  scenario(
    "Tab brings each block into sight, and the minimap goes far off",
    moduleWithIfs(12),
    "%if0 =",
    async (page) => {
      await page.locator(node("%if0")).focus();
      for (let block = 1; block <= 12; block++) {
        await press(page, "Tab", "Tab");
        await inSight(page, node(`%if${block}`, ":focus"));
      }
      const { width = 0 } = (await page.locator("#minimap").boundingBox()) ?? {};
      await page.locator("#minimap").click({ position: { x: width / 2, y: 4 } });
      await inSight(page, node("%if0"));
    },
  );

  scenario(
    "arrows select along edges and light them, and Enter goes to the text",
    search,
    "%entry =",
    async (page, session) => {
      await press(page, "ArrowDown", "ArrowDown");
      await page.locator(node("%body", ".current:focus")).waitFor();
      assert.deepEqual([session.line, session.focus], [lineIn(search, "%body ="), "graph"]);
      assert.equal(await page.locator("#canvas .edge.lit").count(), 4);
      assert.ok(await page.locator(`${node("%header")} .sign.up`).isVisible());
      assert.ok(await page.locator(`${node("%latch")} .sign.down`).isVisible());
      await press(page, "Enter");
      await session.until(() => session.focus === "text");
    },
  );

  scenario(
    "a click goes to an instruction, and collapses or expands a construct",
    search,
    "%entry =",
    async (page, session) => {
      await page.locator("#canvas .row", { hasText: "OpIEqual" }).click();
      await session.until(() => session.line === lineIn(search, "OpIEqual"));
      await page.locator(".cluster.loop .handle").click();
      await page.locator(node("loop %header")).click();
      await page.locator(node("%latch")).dblclick();
      await session.until(() => session.focus === "text");
    },
  );

  scenario(
    "keys reach an error, show both ends of its red edge, and apply its fix",
    strayBranch,
    "%entry =",
    async (page, session) => {
      const red = await styleOf(page, "#tally", "color");
      assert.equal(await styleOf(page, "#canvas .edge.error .line", "stroke"), red);
      await press(page, "n");
      await page.locator("#cards .fix").first().waitFor();
      await inSight(page, node("%then", ".current"));
      await inSight(page, node("%first"));
      await press(page, ".", "Enter");
      await page.getByText("No errors").waitFor();
      assert.notEqual(session.text, strayBranch);
      assert.equal(await page.locator("#canvas .error, #cards article").count(), 0);
    },
  );

  const twoFunctions = moduleOf(
    "%a = OpLabel\nOpReturn",
    "%b = OpLabel\nOpBranch %c\n%c = OpLabel\n%sum = OpIAdd %uint %one %one\nOpUnreachable",
  );

  scenario("keys choose a function, find an id, and change the view", twoFunctions, "%a =", async (page) => {
    assert.equal(await page.locator("#canvas .mark").textContent(), "return");
    await press(page, "f", "ArrowDown");
    await page.locator(node("%b")).waitFor();
    await press(page, "Escape", "/", "s", "u");
    await page.getByText("%sum: 1 of 1").waitFor();
    await page.locator(node("%c", ".current")).waitFor();
    assert.notEqual(await styleOf(page, ".row .opcode", "fill"), await styleOf(page, ".row .type", "fill"));
    await press(page, "Escape", "i");
    await page.locator(".row.code").first().waitFor({ state: "detached" });
    await press(page, "v", "v", "v");
    await page.locator(".cluster", { hasText: "post-dominators" }).waitFor();
    assert.equal(await page.locator(node("%c", ".current")).count(), 2);
  });

  scenario("a card does not cover a graph that fits above it", search, "%entry =", async (page) => {
    const fitted = (await page.locator("#drawing").boundingBox()) ?? assert.fail();
    await page.setViewportSize({ width: 700, height: Math.ceil(fitted.height) + 300 });
    await press(page, "n");
    await page.locator("#cards .fix").first().waitFor();
    await inSight(page, "#drawing");
  });

  scenario("a key shades the blocks that not all invocations run", divergentIf, "%entry =", async (page) => {
    const hatched = page.locator("#canvas .node", { has: page.locator(".hatch:visible") });
    assert.equal(await hatched.count(), 0);
    await press(page, "d");
    await page.locator("#legend").getByText("divergent").waitFor();
    assert.deepEqual(await hatched.locator(".name").allTextContents(), ["%then"]);
  });

  const markup = '"</text><img/src=x>&lt;\\N\u0001"';
  const shownMarkup = markup.replace("\u0001", "\uFFFD");

  scenario(
    "users' text stays text on the page and in the files that it saves",
    moduleOf(`%entry = OpLabel\nOpName %entry ${markup}\nOpReturn`),
    "OpReturn",
    async (page, session) => {
      assert.equal(await page.locator("#canvas .string").textContent(), ` ${shownMarkup}`);
      assert.equal(await page.locator("img, main script").count(), 0);
      await press(page, "s", "t");
      const dot = await session.until(() => session.saved.get("shader-main.dot"));
      assert.equal((await instance()).render(dot).status, "success");

      const svg = await session.until(() => session.saved.get("shader-main.svg"));
      const colour = await styleOf(page, ".row .opcode", "fill");
      await page.goto(`data:image/svg+xml,${encodeURIComponent(svg)}`);
      assert.equal(await page.locator("parsererror, img, script").count(), 0);
      const texts = await page.locator("text").allTextContents();
      assert.deepEqual(texts.slice(0, 2), ["%main in shader.spvasm", "%entry"]);
      assert.ok(texts.some((text) => text.endsWith(shownMarkup)));
      assert.equal(await page.locator("tspan", { hasText: "OpReturn" }).getAttribute("fill"), colour);
    },
  );
});
