import { join } from "node:path";
import { buildSite, serveSite } from "./site";

const folder = join(process.env.SPVFLOW_WASM ?? "", "playground");
await buildSite(folder);
const { url } = await serveSite(folder, Number(process.argv[2] ?? 8000));
console.log(`The playground is at ${url}; Ctrl-C stops it.`);
