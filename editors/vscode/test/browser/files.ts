import { writeFile } from "node:fs/promises";
import { test } from "node:test";
import { search } from "../modules";
import type { Stage } from "./stage";

/** A function of one block that ends in these words. */
function binaryEndingIn(...terminator: number[]): Uint8Array {
  const header = [0x07230203, 0x10000, 0, 5, 0];
  const settings = [0x20011, 1, 0x20011, 5, 0x3000e, 0, 1];
  const code = [0x20013, 1, 0x30021, 2, 1, 0x50036, 1, 3, 0, 2, 0x200f8, 4, ...terminator, 0x10038];
  return new Uint8Array(Uint32Array.from([...header, ...settings, ...code]).buffer);
}

export function fileScenarios(stage: Stage): void {
  for (const [host, extension, text] of [
    ["Markdown", "md", "```spirv\n" + search + "```\n"],
    ["Amber", "amber", `#!amber\nSHADER compute search SPIRV-ASM\n${search}END\n`],
  ] as const) {
    test(`assembly in ${host} gets diagnostics, and a button for the graph`, () =>
      stage.inWindow(async (code) => {
        await code.openFile(await stage.write(text, extension));
        await code.page.locator(".squiggly-error").waitFor();
        await code.page.getByRole("button", { name: "Show Control Flow Graph" }).click();
        await code.blockIs("%header", "error");
      }));
  }

  test("assembly in C++ is checked while the setting asks for that", () =>
    stage.inWindow(async (code) => {
      await code.openFile(await stage.write(`auto text = R"(${search})";\n`, "cpp"));
      await stage.configure({ "spvflow.embedded.cpp": true });
      await code.page.locator(".squiggly-error").waitFor();
      await stage.configure({});
      await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
    }));

  // A new window opens a file as text until it has read the manifests, so this too starts from a checked file.
  stage.scenario("a binary opens as assembly, and follows its file", async (code) => {
    const [branch, leave] = [0x200f9, 0x100fd];
    const path = await stage.write(binaryEndingIn(branch, 4), "spv");
    await code.openFile(path);
    await code.page.locator(`[data-uri$="${path}"] .squiggly-error`).first().waitFor();
    await writeFile(path, binaryEndingIn(leave));
    await code.page.locator(".view-line", { hasText: "OpReturn" }).waitFor();
    await code.page.locator(".squiggly-error").first().waitFor({ state: "detached" });
    await code.showGraph();
  });

  test("a glslang listing is recognised", () =>
    stage.inWindow(async (code) => {
      await code.openFile(await stage.write("a.vert\n// Module Version 10000\n", "out"));
      await code.page.locator(".statusbar").getByText("SPIR-V Assembly").waitFor();
    }));
}
