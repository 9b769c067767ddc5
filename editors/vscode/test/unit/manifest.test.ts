import { environments } from "@spvflow/shared/environments";
import assert from "node:assert/strict";
import { test } from "node:test";
import manifest from "../../package.json";

test("the setting offers the environments that the playground does", () => {
  assert.deepEqual(manifest.contributes.configuration.properties["spvflow.targetEnv"].enum, environments);
});
