// One code-server and one browser serve all the scenarios, which are in a file for each topic.
import { after, before, describe } from "node:test";
import { fileScenarios } from "./files";
import { graphScenarios } from "./graph";
import { programs, required } from "./programs";
import { readingScenarios } from "./reading";
import { serverScenarios } from "./server";
import { Stage } from "./stage";
import { typingScenarios } from "./typing";

describe("the packaged extension in VS Code", required, () => {
  const stage = new Stage();
  before(() => stage.start(programs));
  after(() => stage.stop());

  readingScenarios(stage);
  typingScenarios(stage);
  graphScenarios(stage);
  fileScenarios(stage);
  serverScenarios(stage);
});
