import { existsSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { needs } from "@spvflow/shared/test/tools";

const { VSIX: vsix = "", EDITOR_TOOLS: tools = "" } = process.env;
const executablePath = which.sync("chromium", { nothrow: true }) ?? "";
export const programs = { tools, vsix, chromium: executablePath };
export const required = needs({
  VSIX: vsix,
  "code-server in EDITOR_TOOLS": tools && existsSync(join(tools, "share/code-server")),
  chromium: executablePath,
});
