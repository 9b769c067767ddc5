// package.ts TARGET FOLDER FILE: bundles the extension and the server in the folder into a .vsix. For the target
// `universal` that is the WebAssembly server, and the extension also runs in a browser.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import manifest from "../package.json";
import { browserWorker, bundleGraphPage, bundleWorker, common } from "@spvflow/shared/scripts/bundle";
import { thirdPartyNotices } from "@spvflow/shared/scripts/notices";

const [target, serverFolder, output] = process.argv.slice(2);
if (!target || !serverFolder || !output) {
  console.error("Give a target such as linux-x64 or universal, the server's folder, and the file to write.");
  process.exit(2);
}
const isUniversal = target === "universal";
const packed = await mkdtemp(join(tmpdir(), "spvflow-"));
const out = join(packed, "out");

function bundleExtension(system: "desktop" | "web", outfile: string) {
  return build({
    ...common,
    entryPoints: [`src/${system}/extension.ts`],
    outfile: join(packed, outfile),
    platform: system === "web" ? "browser" : "node",
    format: "cjs",
    external: ["vscode"],
    // The other build of jsonc-parser loads its parts at run time.
    mainFields: ["module", "main"],
  });
}

try {
  const bundles = [
    bundleExtension("desktop", manifest.main),
    bundleGraphPage("webview/main.ts", join(out, "webview")),
  ];
  if (isUniversal) {
    bundles.push(
      bundleExtension("web", manifest.browser),
      bundleWorker(browserWorker, serverFolder, join(out, "web/worker.js")),
      bundleWorker("src/desktop/worker.ts", serverFolder, join(out, "worker.cjs")),
    );
  }
  await writeFile(join(out, "THIRD-PARTY-NOTICES.txt"), thirdPartyNotices(await Promise.all(bundles)));
  const server = isUniversal ? "spvflow.wasm" : target.startsWith("win32") ? "spvflow.exe" : "spvflow";
  await cp(join(serverFolder, server), join(out, server));
  await cp(join(serverFolder, "THIRD-PARTY-NOTICES.txt"), join(out, "SERVER-THIRD-PARTY-NOTICES.txt"));
  for (const name of ["language", "README.md"]) await cp(name, join(packed, name), { recursive: true });
  const browser = isUniversal ? manifest.browser : undefined;
  await writeFile(
    join(packed, "package.json"),
    JSON.stringify({ ...manifest, type: "commonjs", browser }, null, 2),
  );

  await mkdir(dirname(output), { recursive: true });
  await createVSIX({
    cwd: packed,
    packagePath: output,
    target: isUniversal ? undefined : target,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
} finally {
  await rm(packed, { recursive: true });
}
