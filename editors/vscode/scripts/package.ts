// Bundles the extension and the server named by SPVFLOW into the file named by VSIX.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { chmod, copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { thirdPartyNotices } from "./notices";

const { SPVFLOW: server, VSIX: output } = process.env;
if (!server || !output) {
  console.error("Set SPVFLOW to the server to bundle, and VSIX to the file to write.");
  process.exit(2);
}

await rm("out", { recursive: true, force: true });
const common = { bundle: true, minify: true, metafile: true, target: "es2023" } as const;
const bundles = await Promise.all([
  build({
    ...common,
    entryPoints: ["src/extension.ts"],
    outfile: "out/extension.cjs",
    platform: "node",
    external: ["vscode"],
  }),
  build({
    ...common,
    entryPoints: ["webview/main.ts", "webview/worker.ts", "webview/style.css"],
    outdir: "out/webview",
    target: "chrome122",
    // Viz.js reads this, and a classic worker has no import.meta.
    define: { "import.meta.url": "self.location.href" },
  }),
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
