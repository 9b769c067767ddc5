import { buildSite } from "./site";

const folder = process.argv[2];
if (!folder) throw new Error("Name the folder to write the playground into.");
await buildSite(folder);
