import { build, type BuildResult } from "esbuild";
import { join, resolve } from "node:path";

export const common = { bundle: true, minify: true, metafile: true, target: "es2023" } as const;
export type Bundle = BuildResult<{ metafile: true }>;

const extensionFolder = resolve(import.meta.dirname, "..");

/** Viz.js reads this, and a classic worker has no import.meta. */
export const forLayoutWorker = { target: "chrome122", define: { "import.meta.url": "self.location.href" } };

/** Writes the graph page's main.js, worker.js and style.css. */
export function bundleWebview(outdir: string): Promise<Bundle> {
  const entryPoints = ["webview/main.ts", "webview/worker.ts", "webview/style.css"];
  return build({ ...common, ...forLayoutWorker, entryPoints, outdir });
}

/** The worker of the WebAssembly server that was built in `wasmFolder`. */
export function bundleWorker(
  system: "desktop" | "web",
  wasmFolder: string,
  outfile: string,
): Promise<Bundle> {
  return build({
    ...common,
    entryPoints: [join(extensionFolder, "src", system, "worker.ts")],
    outfile,
    platform: system === "web" ? "browser" : "node",
    alias: { "spvflow-wasm": resolve(wasmFolder, "spvflow.js") },
  });
}
