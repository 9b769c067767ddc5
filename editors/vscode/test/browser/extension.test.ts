// One code-server and one browser serve all the scenarios, which are in a file for each topic.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe } from "node:test";
import which from "which";
import { needs } from "../tools";
import { fileScenarios } from "./files";
import { graphScenarios } from "./graph";
import { readingScenarios } from "./reading";
import { serverScenarios } from "./server";
import { Stage } from "./stage";
import { typingScenarios } from "./typing";

const { VSIX: vsix = "", EDITOR_TOOLS: tools = "" } = process.env;
const executablePath = which.sync("chromium", { nothrow: true }) ?? "";
const required = needs({
  VSIX: vsix,
  "code-server in EDITOR_TOOLS": tools && existsSync(join(tools, "share/code-server")),
  chromium: executablePath,
});

describe("the packaged extension in VS Code", required, () => {
  const stage = new Stage();
  before(() => stage.start({ tools, vsix, chromium: executablePath }));
  after(() => stage.stop());

  readingScenarios(stage);
  typingScenarios(stage);
  graphScenarios(stage);
  fileScenarios(stage);
  serverScenarios(stage);
});
