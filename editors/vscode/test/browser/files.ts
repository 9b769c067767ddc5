import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { test } from "node:test";
import { isBinary } from "@spvflow/shared/binary";
import { binaryEndingIn, divergentIf, opBranch, opReturn, search } from "@spvflow/shared/test/modules";
import type { Harness } from "./harness";

const listing = `a.comp
// Module Version 10000
        Capability Shader
     2: TypeVoid
     3: TypeFunction 2
     4: 2 Function None 3
     5: Label
        Branch 6
     6: Label
        LoopMerge 7 6 None
        Branch 6
     7: Label
        Return
        FunctionEnd
`;

export function fileScenarios(harness: Harness): void {
  for (const [host, extension, text] of [
    ["Markdown", "md", "```spirv\n" + search + "```\n"],
    ["Amber", "amber", `#!amber\nSHADER compute search SPIRV-ASM\n${search}END\n`],
  ] as const) {
    test(`assembly in ${host} gets diagnostics, and a button for the graph`, () =>
      harness.inWindow(async (code) => {
        await code.openFile(await harness.write(text, extension));
        await code.page.locator(".squiggly-error").waitFor();
        await code.page.getByRole("button", { name: "Show Control Flow Graph" }).click();
        await code.blockIs("%header", "error");
      }));
  }

  test("assembly in C++ is checked while the setting asks for that", () =>
    harness.inWindow(async (code) => {
      await code.openFile(await harness.write(`auto text = R"(${search})";\n`, "cpp"));
      await harness.configure({ "spvflow.embedded.cpp": true });
      await code.page.locator(".squiggly-error").waitFor();
      await harness.configure({});
      await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
    }));

  // A new window opens a file as text until it has read the manifests, so this too starts from a checked file.
  harness.scenario("a binary opens as assembly, and follows its file", async (code) => {
    const path = await harness.write(binaryEndingIn(opBranch, 4), "spv");
    await code.openFile(path);
    await code.page.locator(`[data-uri$="${path}"] .squiggly-error`).first().waitFor();
    await writeFile(path, binaryEndingIn(opReturn));
    await code.page.locator(".view-line", { hasText: "OpReturn" }).waitFor();
    await code.page.locator(".squiggly-error").first().waitFor({ state: "detached" });
    await code.showGraph();
    await writeFile(path, binaryEndingIn(opReturn).subarray(0, 50));
    await code.page.locator(".view-line", { hasText: /cut\sshort/ }).waitFor();
    await code.page.locator(".squiggly-error").first().waitFor();
    await code.run("Go to Next Problem (Error, Warning, Info)");
    await code.page.locator(".marker-widget", { hasText: "damaged-binary" }).waitFor();
  });

  harness.scenario("assembly is saved as a binary, whose findings also show in its shader", async (code) => {
    const shader = await harness.write("void main() {\n  barrier();\n}\n", "comp");
    const text = divergentIf
      .replace("OpDecorate", `%file = OpString "/elsewhere/${basename(shader)}"\nOpDecorate`)
      .replace("%lane_in = ", "%two = OpConstant %uint 2\n%lane_in = ")
      .replace("%then = OpLabel", "%then = OpLabel\nOpLine %file 2 0\nOpControlBarrier %two %two %zero");
    const path = await harness.write(text);
    await code.openFile(path);
    await code.page.locator(`[data-uri$="${path}"] .squiggly-warning`).first().waitFor();
    await code.run("Save as Binary");
    await code.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await code.page.locator(".statusbar").getByText("Saved shader").waitFor();
    const binary = path.replace(/asm$/, "");
    assert.ok(isBinary(await readFile(binary)));

    await code.openFile(binary);
    await code.page.locator(`[data-uri$="${binary}"] .squiggly-warning`).first().waitFor();
    await code.openFile(shader);
    const mark = code.page.locator(`[data-uri$="${shader}"] .squiggly-warning`).first();
    await mark.waitFor();
    await code.run("Go to Next Problem (Error, Warning, Info)");
    await code.cursorOn(2);
    await writeFile(binary, binaryEndingIn(opReturn));
    await mark.waitFor({ state: "detached" });
  });

  harness.scenario("the status bar says what Vulkan would add, and lets one choose it", async (code) => {
    await code.openFile(await harness.write(divergentIf.replace(/OpExecutionMode.*\n/, "")));
    const bar = code.page.locator(".statusbar");
    await bar.getByText("no environment (vulkan1.3 would add 1 error)").click();
    await code.page.locator(".quick-input-widget .monaco-list-row", { hasText: "vulkan1.2" }).click();
    await bar.getByText("SPIR-V: vulkan1.2").waitFor();
    await code.page.locator(".squiggly-error").first().waitFor();
  });

  harness.scenario(
    "a glslang listing is recognised each time that it is opened, and gets the graph",
    async (code) => {
      await code.showGraph();
      const path = await harness.write(listing, "out");
      for (let time = 0; time < 2; time++) {
        await code.openFile(path);
        await code.block("%6").waitFor();
        await code.page.locator(".view-line", { hasText: /Branch\s6.*back\sedge/ }).waitFor();
        await code.run("View: Close Editor");
        await code.block("%header").waitFor();
      }
    },
  );
}
