// The server's custom requests. Numbers index `blocks` or `constructs`.

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface PositionParams {
  textDocument: { uri: string };
  position: Position;
}

export interface InstructionParams extends PositionParams {
  number: number;
}

export interface GraphParams extends PositionParams {
  /** Of a function with more, only this many around the position are listed. */
  mostBlocks?: number;
}

export interface Block {
  id: string;
  /** Of a stand-in for the blocks above or below those that are listed: how many they are. */
  omitted?: number;
  range: Range;
  selectionRange: Range;
  reachable: boolean;
  hasError: boolean;
  idom: number | null;
  ipdom: number | null;
  exit: "branch" | "return" | "kill" | "unreachable" | "unknown";
  uniform?: boolean;
  /** Which invocations of a workgroup run it, such as "0 to 15 of 64" or "all 64". */
  invocations?: string | null;
  construct: number | null;
  roles: string[];
  instructions: number;
}

export interface Construct {
  kind: "selection" | "switch" | "case" | "loop" | "continue";
  first: number;
  header: number;
  parent: number | null;
}

export type EdgeKind =
  | "internal"
  | "entry"
  | "merge"
  | "break"
  | "continue"
  | "back edge"
  | "fallthrough"
  | "illegal"
  | "declared merge"
  | "declared continue";

export interface Edge {
  from: number;
  to: number;
  kind: EdgeKind;
  labels: string[];
  hasError: boolean;
}

export interface Problem {
  severity: "error" | "warning";
  rule: string;
  message: string;
  range: Range;
  notes: { message: string; range: Range }[];
  block: number | null;
  edge: number | null;
}

export interface PlacedId {
  id: string;
  range: Range;
}

export interface SourceKind {
  hasAssembly: boolean;
  whyReadOnly: string | null;
  /** How many modules `spvflow/moduleText` can give. */
  extractable: number;
}

export interface Assembled {
  words: number[];
  /** In the module, which an assembler does not mind. */
  errors: number;
}

export interface EnvironmentStatus {
  environment: string | null;
  /** For a shader that has none: an environment, and the errors that it would add unless the file is large. */
  missing: { tried: string; errors: number | null } | null;
}

/** The file is named as the module has it, and lines count from 0. */
export interface ShaderLine {
  file: string;
  line: number;
}

export interface ShaderFinding {
  severity: "error" | "warning" | "hint";
  rule: string;
  message: string;
  range: Range;
  source: ShaderLine;
  notes: { message: string; range: Range; source: ShaderLine | null }[];
}

export interface Structurized {
  edits: { range: Range; newText: string }[];
  functions: number;
  remarks: { message: string; refused: boolean }[];
}

export interface FunctionGraph {
  function: string;
  range: Range;
  blocks: Block[];
  constructs: Construct[];
  edges: Edge[];
  /** These three are of the whole file. */
  errors: number;
  problems: Problem[];
  functions: PlacedId[];
}

export type Colour =
  | "opcode"
  | "label"
  | "type"
  | "function"
  | "parameter"
  | "variable"
  | "constant"
  | "enumerant"
  | "number"
  | "string"
  | "plain";

export type Word = [text: string, colour: Colour];

export interface BlockLine {
  position: Position;
  words: Word[];
  hasError: boolean;
  omittedBefore: number;
}
