import type { Range } from "../protocol";
import type { Mode } from "./diagram";
import type { Scene } from "./scene";

export type ToWebview = { type: "scene"; scene: Scene } | { type: "notice"; text: string };

/** The page also sends its mode when it has loaded, to ask for the first scene. */
export type FromWebview = { type: "mode"; mode: Mode } | { type: "reveal"; range: Range };
