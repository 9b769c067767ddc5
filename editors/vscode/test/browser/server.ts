import assert from "node:assert/strict";
import { basename, dirname } from "node:path";
import { divergentIf, lineOf, search } from "@spvflow/shared/test/modules";
import type { Harness } from "./harness";

/** The first time, it never answers `initialize`. */
const hangsOnce = `#!/bin/sh
if [ "$1" = lsp ] && mkdir has-hung; then exec sleep 600; fi
exec "$HOME"/extensions/spvflow*/out/spvflow "$@"
`;

const diesAtOnce = `#!/bin/sh
[ "$1" = lsp ] || exec "$HOME"/extensions/spvflow*/out/spvflow "$@"
`;

export function serverScenarios(harness: Harness): void {
  harness.scenario("a restarted server goes on serving the graph", async (code) => {
    await code.showGraph();
    await code.run("Restart Language Server");
    await code.goTo(lineOf("%spare = OpLabel"), 13);
    await code.page.keyboard.type("2");
    await code.blockIs("%spare2", "current");
  });

  harness.scenario(
    "once trusted: a wrong path and a dying server each get one message, a hung server restarts, and spirv-val runs unasked",
    async (code) => {
      await code.showGraph();
      await code.trustWorkspace();
      await code.page
        .locator(".notification-toast", { hasText: "spvflow.server.path was not found" })
        .getByRole("button", { name: "Open Setting" })
        .click();
      const setting = code.page.locator('.settings-editor [data-key="spvflow.server.path"] input');
      assert.equal(await setting.inputValue(), "./absent");
      await code.closeModalEditor();
      await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
      await code.graph.locator("#notice", { hasText: "Correct that setting" }).waitFor();

      await harness.configure({ "spvflow.server.path": await harness.writeProgram("dies", diesAtOnce) });
      await code.graph.locator("#notice", { hasText: "ends as soon as it starts" }).waitFor();
      await code.page
        .locator(".notification-toast", { hasText: "ends as soon as it starts" })
        .getByRole("button", { name: "Show Log" })
        .click();
      await code.page
        .locator(".output-view .view-line", { hasText: /ended\swith\sstatus\s0/ })
        .first()
        .waitFor();

      const server = await harness.writeProgram("hangs-once", hangsOnce);
      await harness.writeProgram("spirv-as", "#!/bin/sh\n");
      await harness.writeProgram("spirv-val", '#!/bin/sh\necho "error: line 15: A refusal"; exit 1\n');
      await harness.configure({
        "spvflow.server.path": `\${workspaceFolder}/${basename(server)}`,
        "spvflow.spirvVal.path": dirname(server),
      });
      await code.page.locator(".explorer-item", { hasText: "has-hung" }).waitFor();
      await code.run("Restart Language Server");
      await code.page.locator(".squiggly-error").first().waitFor();

      await code.openFile(await harness.write(divergentIf));
      await code.page.locator(".squiggly-error").waitFor();
      await code.run("Go to Next Problem (Error, Warning, Info)");
      await code.page.locator(".marker-widget", { hasText: "A refusal" }).waitFor();
      // A module with an error of its own, added above, leaves the refusal where it is.
      await code.goTo(1, 1);
      await code.page.keyboard.insertText(`${search}; SPIR-V\n`);
      await code.graph.locator("#tally", { hasText: "2 errors" }).waitFor();

      // Each message went with its click, and no other has come.
      await code.run("Notifications: Show Notifications");
      const messages = code.page.locator(".notifications-center.visible");
      await messages.waitFor();
      assert.doesNotMatch(await messages.innerText(), /spvflow|server/i);
    },
    "discard",
  );
}
