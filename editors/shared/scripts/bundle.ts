import { build, type BuildResult } from "esbuild";
import { join, resolve } from "node:path";

export const common = { bundle: true, minify: true, metafile: true, target: "es2023" } as const;
export type Bundle = BuildResult<{ metafile: true }>;

const sources = resolve(import.meta.dirname, "../src");

/** The graph page's script, which starts at `entry`; its style sheet; and the worker that lays it out. */
export function bundleGraphPage(entry: string, outdir: string, style = join(sources, "page/style.css")) {
  return build({
    ...common,
    entryPoints: [
      { in: entry, out: "graph" },
      { in: style, out: "graph" },
      { in: join(sources, "page/worker.ts"), out: "layout" },
    ],
    outdir,
    target: "chrome122",
    // Viz.js reads this, and a classic worker has no import.meta.
    define: { "import.meta.url": "self.location.href" },
  });
}

export const browserWorker = join(sources, "browser/worker.ts");

/** A worker of the WebAssembly server that was built in `wasmFolder`. */
export function bundleWorker(entry: string, wasmFolder: string, outfile: string): Promise<Bundle> {
  return build({
    ...common,
    entryPoints: [entry],
    outfile,
    platform: entry === browserWorker ? "browser" : "node",
    alias: { "spvflow-wasm": resolve(wasmFolder, "spvflow.js") },
  });
}
