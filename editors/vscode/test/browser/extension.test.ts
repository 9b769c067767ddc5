// One code-server and one browser serve all the scenarios, which are in a file for each topic.
import { after, before, describe } from "node:test";
import { fileScenarios } from "./files";
import { graphScenarios } from "./graph";
import { programs, required } from "./programs";
import { readingScenarios } from "./reading";
import { serverScenarios } from "./server";
import { Harness } from "./harness";
import { typingScenarios } from "./typing";

describe("the packaged extension in VS Code", required, () => {
  const harness = new Harness();
  before(() => harness.start(programs));
  after(() => harness.stop());

  readingScenarios(harness);
  typingScenarios(harness);
  graphScenarios(harness);
  fileScenarios(harness);
  serverScenarios(harness);
});
