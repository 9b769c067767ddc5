import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { at } from "../../src/graph/lookup";
import { defaultOptions } from "../../src/graph/messages";
import { textOf } from "../../src/graph/rows";
import { lineIn, moduleOf, moduleWithSwitch, search, strayBranch } from "../modules";
import { server, Session } from "../session";
import { needs } from "../tools";

function scenario(
  name: string,
  text: string,
  cursor: string,
  steps: (session: Session) => Promise<void> | void,
): void {
  test(name, () =>
    Session.of(text, cursor, async (session) => {
      await session.until(() => session.scene);
      await steps(session);
    }),
  );
}

const twoFaults = moduleOf(
  "%a = OpLabel\nOpBranch %lost",
  "%b = OpLabel\nOpReturn",
  "%c = OpLabel\nOpBranch %gone",
);

describe("the presenter, with the real server", needs({ SPVFLOW: server }), () => {
  scenario(
    "only the edge that an error is on is red, and its fix mends it",
    strayBranch,
    "%then =",
    async (session) => {
      const { nodes, arrows } = session.scene?.drawing ?? assert.fail();
      const red = arrows.filter(({ state }) => state === "error");
      assert.deepEqual(
        red.map(({ from, to }) => [at(nodes, from).title, at(nodes, to).title]),
        [["%then", "%first"]],
      );
      assert.deepEqual(arrows.map(({ label }) => label).filter(Boolean), [
        "true",
        "false",
        "bad-construct-entry",
        "default",
        "1",
        "2",
      ]);
      assert.equal(
        session.highlight?.cards[0]?.heading,
        "error 1 of 1 · %then → %first · bad-construct-entry",
      );

      const fixes = await session.until(() => session.highlight?.cards[0]?.fixes);
      const { id } = fixes.find(({ title }) => title.startsWith("Branch to %join")) ?? assert.fail();
      await Promise.all([1, 2].map(() => session.presenter.receive({ type: "fix", id })));
      await session.until(() => session.scene?.tally.text === "No errors");
      assert.equal(session.text, strayBranch.replace("OpBranch %first", "OpBranch %join"));
    },
  );

  scenario("a fix is not applied to a text that has changed", strayBranch, "%then =", async (session) => {
    const fixes = await session.until(() => session.highlight?.cards[0]?.fixes);
    await session.setText(`\n${strayBranch}`);
    await session.presenter.receive({ type: "fix", id: at(fixes, 0).id });
    assert.equal(session.text, `\n${strayBranch}`);
  });

  scenario("a text that cannot be edited is offered no fixes", strayBranch, "%entry =", async (session) => {
    session.isReadOnly = true;
    session.putCursorOn("%then =");
    assert.deepEqual(await session.until(() => session.highlight?.cards[0]?.fixes), []);
  });

  scenario(
    "errors are stepped through across functions, and round the ends",
    twoFaults,
    "%b =",
    async (session) => {
      assert.equal(session.scene?.tally.text, "2 errors");
      assert.deepEqual(
        session.scene.functions.map(({ label }) => label),
        ["%main (1 error)", "%f1", "%f2 (1 error)"],
      );
      for (const [step, block] of [
        [1, "%c"],
        [1, "%a"],
        [-1, "%c"],
      ] as const) {
        await session.presenter.receive({ type: "problem", step });
        await session.untilCurrent(block);
      }
      assert.deepEqual([session.line, session.scene.shownFunction], [lineIn(twoFaults, "%gone"), 2]);
    },
  );

  scenario(
    "functions of one name are told apart by their lines",
    `${search}; SPIR-V\n${search}`,
    "%body =",
    (session) => {
      const [first, offset] = [lineIn(search, "%main =") + 1, search.split("\n").length];
      assert.deepEqual(
        session.scene?.functions.map(({ label }) => label),
        [`%main, line ${first} (1 error)`, `%main, line ${first + offset} (1 error)`],
      );
    },
  );

  scenario(
    "the cursor's block has its dominators, or in that tree post-dominators",
    search,
    "%body =",
    async (session) => {
      assert.deepEqual(
        [session.titles("dominating"), session.titles("dominated")],
        ["%header,%entry", "%found,%missed,%latch"],
      );
      await session.presenter.receive({
        type: "options",
        options: { ...defaultOptions, mode: "both trees" },
      });
      await session.untilCurrent("%body,%body");
      assert.equal(session.titles("dominating"), "%header,%entry,%done");
    },
  );

  scenario("blocks have their instructions, or only labels", search, "%latch =", async (session) => {
    const code = () =>
      session.scene?.drawing.nodes
        .find(({ title }) => title === "%latch")
        ?.rows.filter(({ kind }) => kind === "code");
    assert.deepEqual(code()?.map(textOf), ["%next = OpIAdd %uint %i %one", "OpBranch %header"]);
    await session.presenter.receive({ type: "options", options: { ...defaultOptions, instructions: false } });
    await session.until(() => code()?.length === 0);
  });

  scenario(
    "what is collapsed by hand stays so through edits, until the cursor enters it",
    search,
    "%found =",
    async (session) => {
      await session.presenter.receive({ type: "collapse", key: "flow %found" });
      await session.untilCurrent("selection %body");
      await session.setText(search.replace("%spare", "%spare2"));
      await session.until(() => session.scene?.drawing.nodes.some(({ title }) => title === "%spare2"));
      assert.equal(session.titles("current"), "selection %body");
      session.putCursorOn("%body =");
      await session.untilCurrent("%body");
    },
  );

  scenario(
    "among 15,000 blocks the scene is small, and a search opens its match",
    moduleWithSwitch(15_000),
    "%entry =",
    async (session) => {
      assert.match(session.scene?.summary ?? "", /^15,002 blocks, [\d,]+ collapsed$/);
      for (const [step, block] of [
        [1, "%case900"],
        [1, "%case9000"],
        [-1, "%case900"],
        [-1, "%case9009"],
      ] as const) {
        await session.presenter.receive({ type: "find", text: "case900", step });
        await session.untilCurrent(block);
      }
      assert.equal(session.status, "%case9009: 11 of 11");
      assert.ok(JSON.stringify(session.scene).length < 100_000);
    },
  );

  scenario(
    "of a giant function only a part is fetched, and a click on the rest goes on",
    moduleWithSwitch(15_000),
    "%case9000 =",
    async (session) => {
      const { nodes } = session.scene?.drawing ?? assert.fail();
      const { rows } = nodes.find(({ title }) => title === "%case9000") ?? assert.fail();
      assert.ok(rows.some((row) => row.kind === "code" && textOf(row).startsWith("OpBranch")));
      await session.presenter.receive({ type: "select", key: "flow 8775 blocks above" });
      await session.untilCurrent("%case8773");
      assert.match(session.scene?.summary ?? "", /^15,002 blocks/);
    },
  );

  scenario(
    "a layout that fails is tried smaller, and at last explained",
    moduleWithSwitch(100),
    "%entry =",
    async (session) => {
      const fail = () => session.presenter.receive({ type: "layoutFailed", reason: "too slow" });
      await fail();
      await session.until(() => session.scene?.summary.includes("collapsed"));
      await fail();
      await fail();
      assert.equal(session.notice, "The graph cannot be drawn: too slow");
    },
  );
});
