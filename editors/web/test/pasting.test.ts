import { moduleOf, moduleWithIfs, search } from "@spvflow/shared/test/modules";
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  block,
  describePlayground,
  drop,
  finding,
  fragmentOf,
  isClean,
  keepPicture,
  line,
  paste,
  press,
  says,
  visit,
} from "./visit";

const ifWithoutMerge = (name: string) => `%${name} = OpLabel
OpBranchConditional %maybe %${name}_then %${name}_end
%${name}_then = OpLabel
OpBranch %${name}_end
%${name}_end = OpLabel
OpReturn`;

const twoWaysIn = `%f = OpFunction %void None %fn
%entry = OpLabel
OpBranchConditional %c %a %b
%a = OpLabel
OpBranch %b
%b = OpLabel
OpBranchConditional %c %a %end
%end = OpLabel
OpReturn
OpFunctionEnd
`;

describePlayground("what is pasted into the playground", () => {
  test("a bug report gets its fixes, whatever file was open before", () =>
    visit("", async (page) => {
      await drop(page, Buffer.from(`text = """\n${search}"""\n`), "test.py");
      await page.locator("#name", { hasText: "test.py" }).waitFor();
      await page.locator("#findings .read-only").waitFor();
      await paste(page, `Hello, this shader is refused:\n\n${moduleOf(ifWithoutMerge("a"))}`);
      await finding(page, "missing-selection-merge").locator(".fix").first().waitFor();
      assert.ok(await page.locator("#name").isHidden());
      await press(page, "Structurize");
      await press(page, "Apply");
      await page.locator("#findings .error").waitFor({ state: "detached" });
    }));

  test("a log says why it has no fixes, and gives its module", () =>
    visit(fragmentOf(search.replace(/^/gm, "12:00:01 [gpu] ")), async (page) => {
      await page.locator("#findings .read-only", { hasText: "a log is read-only" }).waitFor();
      await press(page, "Fix all");
      await says(page, "Extract its module first");
      await keepPicture(page, "log");
      await press(page, "Extract its module");
      await finding(page, "phi-parent-mismatch").locator(".fix").first().waitFor();
      assert.equal(await line(page, "[gpu]").count(), 0);

      await page.getByLabel("Example").selectOption("Which pass broke it?");
      await press(finding(page, "simplify-branches"), "Extract this module to fix it");
      await finding(page, "missing-selection-merge").locator(".fix").first().waitFor();
    }));

  test("Structurize mends a bare function, and functions away from the cursor", () =>
    visit(fragmentOf(twoWaysIn), async (page) => {
      await block(page, "%a").waitFor();
      await press(page, "Structurize");
      await page.locator("#difference .cm-changedLine", { hasText: "OpLoopMerge" }).waitFor();
      await press(page, "Cancel");
      await paste(
        page,
        moduleOf(
          ifWithoutMerge("a"),
          ifWithoutMerge("b"),
          "%c = OpLabel\nOpBranch %lost",
          "%d = OpLabel\nOpReturn",
        ),
      );
      await press(page, "Structurize");
      await page.getByRole("heading", { name: "Structurize 2 functions" }).waitFor();
      await page.locator("#remarks", { hasText: "%f2 is left as it is" }).waitFor();
      await press(page, "Apply");
      await press(page, "Structurize");
      await says(page, "%f2 is left as it is");
    }));

  test("a double click on a fix applies it once, and says nothing", () =>
    visit("", async (page) => {
      await finding(page, "type-mismatch").locator(".fix").first().waitFor();
      await finding(page, "missing-capability").locator(".fix").first().hover();
      await page.mouse.down();
      await page.mouse.up();
      await finding(page, "missing-capability").waitFor({ state: "detached" });
      await finding(page, "missing-selection-merge").locator(".fix").first().hover();
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
      assert.equal(await page.locator("#status").innerText(), "");
      await press(page, "Undo");
      await finding(page, "missing-capability").waitFor();
      assert.equal(await page.locator("#findings .error").count(), 3);
    }));

  test("nothing to fix, and files without SPIR-V, are called that", () =>
    visit(fragmentOf(moduleOf("%entry = OpLabel\nOpReturn")), async (page) => {
      await isClean(page);
      await press(page, "Fix all");
      await says(page, "There is nothing to fix");
      await drop(page, Buffer.from("# Notes\n"), "notes.md");
      await page.getByText("There is no SPIR-V in notes.md").waitFor();
      await press(page, "Structurize");
      await says(page, "There is no SPIR-V here");
      await drop(page, Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\r", "latin1"), "shot.png");
      await finding(page, "there is no SPIR-V in shot.png").waitFor();
    }));

  test("a failed download says what failed and what to do, and the text stays", () =>
    visit("", async (page) => {
      await paste(page, `; my own work\n${search}`);
      for (const [file, notice] of [
        ["spvflow.wasm", page.locator("#status")],
        ["server.js", page.locator("#findings")],
        ["layout.js", page.frameLocator("#graph").locator("#notice")],
      ] as const) {
        await page.context().route(`**/${file}`, (route) => route.abort("connectionreset"));
        await page.reload();
        await notice.filter({ hasText: /could not be downloaded.*reload the page/i }).waitFor();
        await page.context().unrouteAll();
      }
      await line(page, "my own work").waitFor();
    }));

  test("on a phone, a tap in the graph leaves it in sight", () =>
    visit(
      fragmentOf(moduleWithIfs(8)),
      async (page) => {
        await block(page, "%then0").waitFor();
        await page.evaluate("scrollTo(0, document.body.scrollHeight)");
        const scrolled = await page.evaluate("scrollY");
        await block(page, "%if1").locator(".name").tap();
        await page.locator("#editor .cm-activeLine", { hasText: "%if1 = OpLabel" }).waitFor();
        await block(page, "%if1").and(page.frameLocator("#graph").locator(".current")).waitFor();
        await page.evaluate(
          "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))",
        );
        assert.equal(await page.evaluate("scrollY"), scrolled);
      },
      { viewport: { width: 390, height: 750 }, isMobile: true, hasTouch: true },
    ));
});
