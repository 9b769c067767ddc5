// Bundles the extension and the server named by SPVFLOW into the file named by VSIX.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { chmod, copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { bundleWebview, common } from "./bundle";
import { thirdPartyNotices } from "./notices";

const { SPVFLOW: server, VSIX: output } = process.env;
if (!server || !output) {
  console.error("Set SPVFLOW to the server to bundle, and VSIX to the file to write.");
  process.exit(2);
}

await rm("out", { recursive: true, force: true });

const bundles = await Promise.all([
  build({
    ...common,
    entryPoints: ["src/extension.ts"],
    outfile: "out/extension.cjs",
    platform: "node",
    external: ["vscode"],
    // The other build of jsonc-parser loads its parts at run time.
    mainFields: ["module", "main"],
  }),
  bundleWebview("out/webview"),
]);
const bundledFiles = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
await writeFile("out/THIRD-PARTY-NOTICES.txt", thirdPartyNotices(bundledFiles));
await copyFile(server, "out/spvflow");
await copyFile(join(dirname(server), "THIRD-PARTY-NOTICES.txt"), "out/SERVER-THIRD-PARTY-NOTICES.txt");
await chmod("out/spvflow", 0o755);

await mkdir(dirname(output), { recursive: true });
await createVSIX({
  packagePath: output,
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
