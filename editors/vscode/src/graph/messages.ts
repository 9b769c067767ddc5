import type { FunctionGraph, Position, Range } from "../protocol";

export type ToWebview =
  | { type: "graph"; uri: string; graph: FunctionGraph; cursor: Position }
  | { type: "cursor"; cursor: Position }
  | { type: "notice"; text: string };

export type FromWebview = { type: "ready" } | { type: "reveal"; range: Range };
