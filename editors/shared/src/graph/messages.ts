// What the presenter and the page say to each other. It stays small, since megabytes take seconds to reach a webview.
import type { Position } from "../protocol";
import type { Drawing } from "./drawing";
import type { Focus } from "./host";

export const modes = ["flow", "dominators", "post-dominators", "both trees"] as const;
export type Mode = (typeof modes)[number];

export interface Options {
  mode: Mode;
  instructions: boolean;
  divergence: boolean;
}

export const defaultOptions: Options = { mode: "flow", instructions: true, divergence: false };

export interface Scene {
  /** The page keeps its pan and zoom while this stays the same. */
  subject: string;
  caption: string;
  summary: string;
  functions: { label: string; position: Position }[];
  shownFunction: number;
  tally: { text: string; severity: "error" | "warning" | "none" };
  drawing: Drawing;
}

export interface ProblemCard {
  severity: "error" | "warning";
  heading: string;
  message: string;
  notes: { message: string; position: Position }[];
  /** Absent until the server has proved them. */
  fixes?: { title: string; id: number }[];
}

/** What follows the cursor. Numbers index the drawing's nodes. */
export interface Highlight {
  current: number[];
  dominating: number[];
  dominated: number[];
  /** Where the edge leads that the first card is about. */
  farEnd?: number;
  cards: ProblemCard[];
}

export type ToPage =
  | { type: "notice"; text: string }
  /** The scene is left out while it is the one sent last. */
  | { type: "picture"; scene?: Scene; highlight: Highlight }
  /** A new picture is on its way. */
  | { type: "stale" }
  /** In place of those that the person has chosen. */
  | { type: "options"; options: Options }
  | { type: "status"; text: string };

export type Step = 1 | -1;

export type FromPage =
  /** Also sent when the page has loaded, to ask for the first picture. */
  | { type: "options"; options: Options }
  | { type: "go"; position?: Position; focus: Focus }
  | { type: "select" | "expand" | "collapse"; key: string }
  | { type: "expandAll" }
  | { type: "problem"; step: Step }
  | { type: "fix"; id: number }
  | { type: "find"; text: string; step: Step }
  | { type: "layoutFailed"; reason: string }
  | { type: "save"; extension: "svg" | "dot"; text: string };
