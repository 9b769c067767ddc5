import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Bundle } from "./bundle";

// Viz.js ships no licence file, and has the other two compiled in.
const graphvizNotice = `Viz.js, Graphviz and Expat

The worker that lays out the graph contains these programs, unchanged:

- Viz.js, copyright Michael Daines, under the MIT licence.
  Licence and source: https://github.com/mdaines/viz-js
- Graphviz, in object code form, under the Eclipse Public License.
  Licence: https://graphviz.org/license/
  Source: https://gitlab.com/graphviz/graphviz
- Expat, in object code form, under the MIT licence.
  Licence and source: https://github.com/libexpat/libexpat
`;

/** The licences of the packages that the bundled files come from. */
export function thirdPartyNotices(bundles: Bundle[]): string {
  const bundledFiles = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = new Set(
    bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
  );
  const licences = [...packages].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map(
        (name) => `${folder.replace(/^.*node_modules\//, "")}\n\n${readFileSync(join(folder, name), "utf8")}`,
      ),
  );
  return [graphvizNotice, ...licences].join(`\n${"-".repeat(80)}\n\n`);
}
