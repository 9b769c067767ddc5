import { binaryEndingIn, opBranch, search } from "@spvflow/shared/test/modules";
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import {
  block,
  describePlayground,
  drop,
  finding,
  fragmentOf,
  isClean,
  keepPicture,
  paste,
  press,
  says,
  visit,
} from "./visit";

describePlayground("the playground", () => {
  test("its first example has three errors, whose fixes mend it", () =>
    visit("", async (page) => {
      for (const rule of ["missing-capability", "missing-selection-merge", "type-mismatch"]) {
        await finding(page, rule).locator(".fix").first().click();
        await finding(page, rule).waitFor({ state: "detached" });
        await page.locator("#findings > p, #findings article:last-child .fix").first().waitFor();
      }
      await isClean(page);
    }));

  test("each other example shows what its title says", () =>
    visit("", async (page) => {
      for (const [title, text] of [
        ["Gotos to structurize", "irreducible-cycle"],
        ["A barrier that hangs", "divergent-barrier"],
        ["Dead code after a break", "dead-after-break"],
        ["Which pass broke it?", "simplify-branches"],
      ] as const) {
        await page.getByLabel("Example").selectOption(title);
        await finding(page, text).waitFor();
      }
    }));

  test("a binary that was opened is saved with the same words, and a syntax error saves nothing", () =>
    visit("", async (page) => {
      const binary = binaryEndingIn(opBranch, 4);
      await drop(page, binary, "blur.spv");
      await finding(page, "branch-to-first-block").waitFor();
      const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save .spv")]);
      assert.equal(download.suggestedFilename(), "blur.spv");
      assert.deepEqual(new Uint8Array(await readFile(await download.path())), binary);
      await says(page, "It is not valid");
      await paste(page, search.replace("OpReturn", "OpRetrun"));
      await press(page, "Save .spv");
      await says(page, "This cannot be assembled: on line");
    }));

  test("structurize shows its difference, and changes nothing until that is applied", () =>
    visit("", async (page) => {
      await page.getByLabel("Example").selectOption("Gotos to structurize");
      await press(page, "Structurize");
      await page.locator("#difference .cm-changedLine", { hasText: "OpLoopMerge" }).waitFor();
      await keepPicture(page, "structurize");
      await press(page, "Cancel");
      assert.doesNotMatch(await page.locator("#editor").innerText(), /OpLoopMerge/);
      await press(page, "Structurize");
      await press(page, "Apply");
      await page.locator("#findings .error").first().waitFor({ state: "detached" });
      await press(page, "Structurize");
      await says(page, "%main is structured already");
    }));

  test("a pasted fragment gets its graph and hovers, and the graph moves the cursor and saves itself", () =>
    visit("", async (page) => {
      await finding(page, "type-mismatch").waitFor();
      await paste(page, search.slice(search.indexOf("%main = OpFunction")));
      await finding(page, "phi-parent-mismatch").waitFor();
      await finding(page, "the declarations above this code are missing").waitFor();
      assert.equal(await page.locator("#findings .error").count(), 2);
      await block(page, "%latch").click();
      const line = page.locator("#editor .cm-activeLine", { hasText: "%latch = OpLabel" });
      await line.getByText("%latch").hover();
      await page.locator(".cm-lsp-hover-tooltip", { hasText: /dominator/i }).waitFor();
      await keepPicture(page, "hover");
      const saved = page.waitForEvent("download");
      await page.frameLocator("#graph").getByLabel("More").click();
      await page.frameLocator("#graph").getByRole("button", { name: "Save as DOT" }).click();
      assert.match(await readFile(await (await saved).path(), "utf8"), /digraph/);
    }));

  test("a dropped binary is disassembled, and a damaged one has a finding of its own", () =>
    visit("", async (page) => {
      await finding(page, "type-mismatch").waitFor();
      await drop(page, binaryEndingIn(opBranch, 4));
      await finding(page, "branch-to-first-block").waitFor();
      await drop(page, binaryEndingIn(opBranch, 4).subarray(0, 26));
      await finding(page, "damaged-binary").getByText("cut short").waitFor();
      assert.equal(await page.locator("#findings article").count(), 1);
      await press(page, "Undo");
      await finding(page, "branch-to-first-block").waitFor();
    }));

  test("a link carries the text and the environment", async () => {
    let link = "";
    await visit(
      fragmentOf(`; é図\n${search.replace("Shader", "Shader\nOpCapability Linkage")}`),
      async (page) => {
        await finding(page, "phi-parent-mismatch").waitFor();
        await page.getByLabel("Environment").selectOption("vulkan1.1");
        await finding(page, "Linkage").waitFor();
        await press(page, "Copy link");
        await says(page, "The link is");
        link = page.url();
      },
    );
    await visit(new URL(link).hash, async (page) => {
      await finding(page, "Linkage").waitFor();
      assert.match(await page.locator("#editor").innerText(), /; é図/);
    });
  });

  test("text from a link stays text", () => {
    const markup = "<img src=x onerror=alert(1)>[a](javascript:alert(1))<hr>";
    const text = search.replace(
      "%void = ",
      `OpName %found "${markup}"\n%text = OpString "${markup}"\n<hr>\n%void = `,
    );
    return visit(`${fragmentOf(text)}&name=${encodeURIComponent(markup)}&env=<hr>`, async (page) => {
      await finding(page, "<hr>").first().waitFor();
      await page.locator("#editor .cm-line", { hasText: "OpString" }).hover({ position: { x: 20, y: 8 } });
      await page.locator(".cm-lsp-hover-tooltip", { hasText: markup }).waitFor();
      await block(page, "%latch").waitFor();
      assert.equal(await page.locator('img[src="x"], a[href^="javascript"], #findings hr').count(), 0);
    });
  });

  test("a link that is cut short, or unpacks to too much, says so", async () => {
    for (const fragment of [fragmentOf(search).slice(0, 100), fragmentOf(Buffer.alloc(33 << 20))]) {
      await visit(fragment, (page) => says(page, "This link is damaged or cut short"));
    }
  });

  test("it fits a wide and a narrow window, in light and dark colours", () =>
    visit("", async (page) => {
      await finding(page, "type-mismatch").locator(".fix").first().waitFor();
      await block(page, "%latch").waitFor();
      for (const width of [1400, 400]) {
        for (const colorScheme of ["light", "dark"] as const) {
          await page.setViewportSize({ width, height: 850 });
          await page.emulateMedia({ colorScheme });
          assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
          const isWhite = 'getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)"';
          for (const frame of page.frames()) {
            assert.equal(await frame.evaluate(isWhite), colorScheme === "light");
          }
          await keepPicture(page, `${colorScheme}-${width}`);
        }
      }
    }));
});
