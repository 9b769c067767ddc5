import { moduleOf, search } from "@spvflow/shared/test/modules";
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  block,
  describePlayground,
  drop,
  finding,
  fragmentOf,
  isClean,
  line,
  paste,
  press,
  says,
  visit,
} from "./visit";

const mine = `; my own work\n${search}`;
const hasMine = (page: Page) => line(page, "my own work").waitFor();
const environment = (page: Page) => page.getByLabel("Environment").inputValue();
const view = (page: Page) => page.frameLocator("#graph").getByLabel("View");

const kernel = `OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
OpMemoryModel Physical64 OpenCL
`;

/** As version 0.1.0 made it. */
const releasedLink =
  "#name=pasted&env=vulkan1.1&text=eJyzVji88unszVz-Bc6JBYlJmTmZJZUKwRmJKalFqGI-mXnZiempQEHf1Nz8okrf_JTUHAWf_PTM5MQcBXefYB8TUwMuANc5HOY";

describePlayground("the playground loses no text", () => {
  test("the text, name and settings outlast a reload, Back and a new tab", () =>
    visit("", async (page) => {
      await drop(page, Buffer.from(search), "mine.spvasm");
      await block(page, "%found").waitFor();
      await page.getByLabel("Environment").selectOption("vulkan1.3");
      await view(page).selectOption("dominators");
      await page.frameLocator("#graph").locator(".edge.tree").first().waitFor({ state: "attached" });
      await page.locator("#editor .cm-content").press("Control+Home");
      await page.keyboard.type("; my own work\n");
      const isAllThere = async (one: Page) => {
        await hasMine(one);
        await block(one, "%found").waitFor();
        assert.deepEqual(
          [await one.locator("#name").innerText(), await environment(one), await view(one).inputValue()],
          ["mine.spvasm", "vulkan1.3", "dominators"],
        );
      };
      await page.reload();
      await isAllThere(page);
      await page.goto("about:blank");
      await page.goBack();
      await isAllThere(page);

      const other = await page.context().newPage();
      await other.goto(page.url());
      await isAllThere(other);
      await paste(other, "; another tab's work");
      await other.reload();
      await line(other, "another tab's work").waitFor();
      await page.reload();
      await hasMine(page);
    }));

  test("what is typed after Copy link outlasts a reload", () =>
    visit("", async (page) => {
      await press(page, "Copy link");
      await says(page, "The link is");
      await paste(page, mine);
      await page.waitForURL(({ hash }) => hash === "");
      await page.reload();
      await finding(page, "phi-parent-mismatch").waitFor();
      await hasMine(page);
    }));

  test("a text that the browser has no room for says so, and asks before it is lost", () =>
    visit("", async (page) => {
      await page.evaluate(`{
        for (let size = 1 << 23; size > 0; size >>= 1) try { sessionStorage["full" + size] = "x".repeat(size); } catch {}
      }`);
      await paste(page, mine);
      await says(page, "no room to keep this text");
      const asked = page.waitForEvent("dialog");
      await page.evaluate("setTimeout(() => location.reload())");
      assert.equal((await asked).type(), "beforeunload");
      await (await asked).dismiss();
      await hasMine(page);
    }));

  test("an example, a file and a link can each be undone, even after a reload", () =>
    visit("", async (page) => {
      await paste(page, mine);
      await page.getByLabel("Example").press("ArrowDown");
      await finding(page, "type-mismatch").waitFor();
      await page.keyboard.press("ArrowDown");
      await finding(page, "irreducible-cycle").waitFor();
      await page.keyboard.press("Control+Z");
      await page.keyboard.press("Control+Z");
      await hasMine(page);
      assert.equal(await environment(page), "");

      await drop(page, Buffer.from(kernel), "kernel.spvasm");
      await isClean(page);
      await press(page, "Undo");
      await finding(page, "phi-parent-mismatch").waitFor();
      assert.ok(await page.locator("#name").isHidden());

      await page.goto(page.url() + fragmentOf(kernel));
      await isClean(page);
      await page.reload();
      await isClean(page);
      await press(page, "Undo");
      await hasMine(page);
    }));

  test("a link of the first release opens", () =>
    visit(releasedLink, async (page) => {
      await finding(page, "Linkage").waitFor();
      await line(page, "; é図").waitFor();
      assert.equal(await environment(page), "vulkan1.1");
      assert.ok(await page.locator("#name").isHidden());
    }));

  test("a link carries the graph's view and function", async () => {
    let link = "";
    await visit(fragmentOf(moduleOf("%a = OpLabel\nOpReturn", "%b = OpLabel\nOpReturn")), async (page) => {
      await block(page, "%a").waitFor();
      await line(page, "%b = OpLabel").click();
      await view(page).selectOption("post-dominators");
      await block(page, "%b").waitFor();
      await page.frameLocator("#graph").locator(".row.code").waitFor({ state: "detached" });
      await press(page, "Copy link");
      await says(page, "The link is");
      link = page.url();
    });
    await visit(new URL(link).hash, async (page) => {
      await block(page, "%b").waitFor();
      await page
        .frameLocator("#graph")
        .locator('#mode [value="post-dominators"]:checked')
        .waitFor({ state: "attached" });
    });
  });

  test("an example's environment stays with it, and a chosen one with the person", () =>
    visit("", async (page) => {
      assert.equal(await environment(page), "vulkan1.2");
      await drop(page, Buffer.from(kernel), "kernel.spvasm");
      await isClean(page);
      await page.getByLabel("Example").selectOption("A barrier that hangs");
      await finding(page, "divergent-barrier").waitFor();
      await paste(page, kernel);
      await isClean(page);
      await page.getByLabel("Environment").selectOption("opencl2.2");
      await page.getByLabel("Example").selectOption("A barrier that hangs");
      await paste(page, kernel);
      assert.equal(await environment(page), "opencl2.2");
    }));

  test("Enter ends the line, and Tab stays in the editor and keeps a new label", () =>
    visit(fragmentOf(""), async (page) => {
      const offered = (text: string) =>
        page
          .locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) li", { hasText: text })
          .first()
          .waitFor();
      await page.locator("#editor .cm-content").click();
      await page.keyboard.type("OpCapability Shader");
      await offered("Shader");
      await page.keyboard.press("Enter");
      await page.keyboard.press("Tab");
      await page.keyboard.type("; next");
      assert.deepEqual(await line(page, "").allTextContents(), ["OpCapability Shader", "\t; next"]);

      await paste(page, moduleOf("%entry = OpLabel\nOpBranch %then_end\n%then_end = OpLabel\n"));
      await page.keyboard.press("ArrowUp");
      await page.keyboard.press("ArrowUp");
      await page.keyboard.type("OpBranchCond");
      await offered("OpBranchConditional");
      await page.keyboard.press("Tab");
      await page.keyboard.type("%maybe");
      await page.keyboard.press("Tab");
      await page.keyboard.type("%then");
      await offered("%then_end");
      await page.keyboard.press("Tab");
      await page.keyboard.type("%else");
      await line(page, /^OpBranchConditional %maybe %then %else$/).waitFor();
    }));
});
