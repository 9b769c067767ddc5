import { build } from "esbuild";

export const common = { bundle: true, minify: true, metafile: true, target: "es2023" } as const;

/** Writes the graph page's main.js, worker.js and style.css. */
export function bundleWebview(outdir: string) {
  return build({
    ...common,
    entryPoints: ["webview/main.ts", "webview/worker.ts", "webview/style.css"],
    outdir,
    target: "chrome122",
    // Viz.js reads this, and a classic worker has no import.meta.
    define: { "import.meta.url": "self.location.href" },
  });
}
