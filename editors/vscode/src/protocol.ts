// The server's two custom requests. Numbers index `blocks` or `constructs`.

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

export interface Block {
  id: string;
  range: Range;
  selectionRange: Range;
  reachable: boolean;
  hasError: boolean;
  idom: number | null;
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
}

export interface FunctionGraph {
  function: string;
  range: Range;
  blocks: Block[];
  constructs: Construct[];
  edges: Edge[];
}
