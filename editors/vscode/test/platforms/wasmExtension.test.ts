// The universal .vsix in real VS Code: as on a desktop that has no native program, and as a web extension.
import { after, before, describe } from "node:test";
import { programs, required } from "../browser/programs";
import { Harness } from "../browser/harness";
import { binaryEndingIn, opBranch } from "@spvflow/shared/test/modules";

for (const kind of ["workspace", "web"]) {
  describe(`the universal extension, of kind ${kind}`, required, () => {
    const harness = new Harness();
    before(() => harness.start(programs, { "remote.extensionKind": { "spvflow.spvflow": [kind] } }));
    after(() => harness.stop());

    harness.scenario("checks, draws and fixes, reads its configuration, and opens a binary", async (code) => {
      const squiggle = (severity: string) => code.page.locator(`.squiggly-${severity}`).first();
      await code.showGraph();
      await harness.writeConfiguration(
        '[rules]\nphi-parent-mismatch = "warning"\nunreachable-block = "off"\n',
      );
      await code.run("Restart Language Server");
      await code.graph.locator("#tally", { hasText: "1 warning" }).waitFor();
      await squiggle("warning").waitFor();
      await code.graph.getByRole("button", { name: "Next error" }).click();
      await code.graph.locator(".fix").first().click();
      await squiggle("warning").waitFor({ state: "detached" });
      await code.closeEditors();

      await code.openFile(await harness.write(binaryEndingIn(opBranch, 4), "spv"));
      await squiggle("error").waitFor();

      await code.run("Developer: Show Running Extensions");
      const row = code.page.locator(".runtime-extensions-editor .extension", { hasText: "spvflow" });
      await row.getByText(kind === "web" ? "Web Worker" : "127.0.0.1").waitFor();
    });
  });
}
