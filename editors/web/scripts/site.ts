import { build, context } from "esbuild";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { browserWorker, bundleGraphPage, bundleWorker, common } from "@spvflow/shared/scripts/bundle";
import { thirdPartyNotices } from "@spvflow/shared/scripts/notices";
import { graphPage } from "@spvflow/shared/graph/page";

/** Writes the whole playground, with the server that was built in the folder that SPVFLOW_WASM names. */
export async function buildSite(outdir: string): Promise<void> {
  const built = process.env.SPVFLOW_WASM;
  if (!built) throw new Error("Set SPVFLOW_WASM to the folder of the WebAssembly build.");
  const bundles = await Promise.all([
    build({
      ...common,
      entryPoints: ["src/main.ts", "src/page.css"],
      outdir,
      loader: { ".spvasm": "text" },
    }),
    bundleGraphPage("src/graph.ts", outdir, "src/graph.css"),
    bundleWorker(browserWorker, built, join(outdir, "server.js")),
  ]);
  await cp("src/index.html", join(outdir, "index.html"));
  await cp(join(built, "spvflow.wasm"), join(outdir, "spvflow.wasm"));
  await writeFile(join(outdir, "graph.html"), graphPage("'self'"));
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
