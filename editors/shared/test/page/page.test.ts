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
async function inSight(page: Page, selector: string, index = 0): Promise<void> {
  // The page's policy forbids what waitForFunction does.
  await page.evaluate(`(async () => {
    for (const signal = AbortSignal.timeout(${patienceMilliseconds}); ; await new Promise(requestAnimationFrame)) {
      signal.throwIfAborted();
      const [box, frame, cards] = [[${JSON.stringify(selector)}, ${index}], ["main", 0], ["#cards", 0]]
        .map(([one, nth]) => document.querySelectorAll(one)[nth]?.getBoundingClientRect());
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
      await inSight(page, ".drawing");
      const fitted = await width();
      assert.ok(fitted < roomy);
      await press(page, "+");
      assert.ok((await width()) > fitted);
      assert.ok(await page.locator(".pane:visible .minimap").isHidden());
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
      const { width = 0 } = (await page.locator(".pane:visible .minimap").boundingBox()) ?? {};
      await page.locator(".pane:visible .minimap").click({ position: { x: width / 2, y: 4 } });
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
    const fitted = (await page.locator(".drawing").first().boundingBox()) ?? assert.fail();
    await page.setViewportSize({ width: 700, height: Math.ceil(fitted.height) + 300 });
    await press(page, "n");
    await page.locator("#cards .fix").first().waitFor();
    await inSight(page, ".drawing");
  });

  scenario("a key shades the blocks that not all invocations run", divergentIf, "%entry =", async (page) => {
    const hatched = page.locator("#canvas .node", { has: page.locator(".hatch:visible") });
    assert.equal(await hatched.count(), 0);
    await press(page, "d", "l");
    await page.locator("#legend").getByText("divergent").waitFor();
    assert.deepEqual(await hatched.locator(".name").allTextContents(), ["%then"]);
  });

  scenario(
    "the toolbar is one row at any width, and the rest is shown on request",
    search,
    "%entry =",
    async (page) => {
      for (const width of [700, 340]) {
        await page.setViewportSize({ width, height: 500 });
        const [header, more] = [
          await page.locator("header").boundingBox(),
          await page.locator("#more").boundingBox(),
        ];
        assert.ok(header && more && header.height < 2 * more.height && more.x + more.width <= width);
      }
      assert.ok(await page.locator("#legend").isHidden());
      await page.getByLabel("More").click();
      await page.getByRole("checkbox", { name: "Legend" }).check();
      await page.locator("#legend").getByText("back edge").waitFor();
      await press(page, "Escape");
      await page.locator("#menu").waitFor({ state: "hidden" });
    },
  );

  scenario(
    "in a giant function the selected block is in sight in every view",
    moduleWithIfs(2_000),
    "%if3 =",
    async (page) => {
      await press(page, "ArrowDown");
      await page.locator(node("%then3", ".current")).waitFor();
      for (const trees of [1, 1, 2]) {
        const last = await page.locator("#canvas .current").first().elementHandle();
        await press(page, "v");
        await last.waitForElementState("hidden");
        const selected = await page.locator("#canvas .current").all();
        assert.equal(selected.length, trees);
        for (const [index] of selected.entries()) await inSight(page, node("%then3", ".current"), index);
      }
    },
  );

  scenario(
    "a graph that waits for the server says that it is out of date",
    search,
    "%entry =",
    async (page, session) => {
      const resume = session.holdAnswers();
      await session.setText(search.replace("%spare", "%spare2"));
      await page.getByText("Out of date").waitFor();
      resume();
      await page.locator(node("%spare2")).waitFor();
      await page.getByText("Out of date").waitFor({ state: "hidden" });
    },
  );

  scenario("Find id takes any case, and goes to a constant's use", search, "%entry =", async (page) => {
    await press(page, "/");
    await page.keyboard.type("ONE");
    await page.getByText("%one: 1 of").waitFor();
    await page.locator("#canvas .current", { hasText: "%one" }).waitFor();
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
      assert.match(svg, /^<svg[^>]* xml:space="preserve"/);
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
