import type { Options } from "@spvflow/shared/graph/messages";

/** Why a file could not be read. */
export interface Fault {
  rule: string;
  message: string;
}

/** A text, and what goes with it. */
export interface Sample {
  /** Its extension says what kind of file it is. Empty for what was typed or pasted, which is told by its content. */
  name: string;
  environment: string;
  text: string;
  fault?: Fault;
}

/** How a text is looked at. The graph draws the function at the cursor. */
export interface Sight {
  graph: Options;
  /** From 0. */
  line: number;
}
