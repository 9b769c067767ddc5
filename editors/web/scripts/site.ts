import { build, context } from "esbuild";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import manifest from "../../vscode/package.json";
import { bundleWorker, common, forLayoutWorker } from "../../vscode/scripts/bundle";
import { thirdPartyNotices } from "../../vscode/scripts/notices";
import { graphPage } from "../../vscode/src/graph/page";

/** Writes the whole playground, with the server that was built in the folder that SPVFLOW_WASM names. */
export async function buildSite(outdir: string): Promise<void> {
  const built = process.env.SPVFLOW_WASM;
  if (!built) throw new Error("Set SPVFLOW_WASM to the folder of the WebAssembly build.");
  const environments = JSON.stringify(
    manifest.contributes.configuration.properties["spvflow.targetEnv"].enum,
  );
  const bundles = await Promise.all([
    build({
      ...common,
      entryPoints: ["src/main.ts", "src/page.css", "src/graph.ts", "src/graph.css"],
      outdir,
      loader: { ".spvasm": "text" },
      define: { environments },
    }),
    build({ ...common, ...forLayoutWorker, entryPoints: { layout: "../vscode/webview/worker.ts" }, outdir }),
    bundleWorker("web", built, join(outdir, "server.js")),
  ]);
  await cp("src/index.html", join(outdir, "index.html"));
  await cp(join(built, "spvflow.wasm"), join(outdir, "spvflow.wasm"));
  const graph = graphPage({
    cspSource: "'self'",
    script: "graph.js",
    worker: "layout.js",
    style: "graph.css",
  });
  await writeFile(join(outdir, "graph.html"), graph);
  const ofServer = await readFile(join(built, "THIRD-PARTY-NOTICES.txt"), "utf8");
  await writeFile(join(outdir, "THIRD-PARTY-NOTICES.txt"), `${thirdPartyNotices(bundles)}\n${ofServer}`);
}

/** On loopback. Port 0 takes a free one. */
export async function serveSite(
  servedir: string,
  port: number,
): Promise<{ url: string; stop(): Promise<void> }> {
  const server = await context({});
  const served = await server.serve({ servedir, host: "127.0.0.1", port });
  return { url: `http://127.0.0.1:${served.port}/`, stop: () => server.dispose() };
}
