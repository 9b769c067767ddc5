import type { CodeAction, CodeActionContext, WorkspaceEdit } from "vscode-languageserver-types";
import type {
  BlockLine,
  FunctionGraph,
  GraphParams,
  PlacedId,
  Position,
  PositionParams,
  Range,
} from "../protocol";
import type { ToPage } from "./messages";

export interface Requests {
  "spvflow/graph": [GraphParams, FunctionGraph | null];
  "spvflow/blockText": [PositionParams & { blocks: number[] }, BlockLine[][]];
  "spvflow/findId": [PositionParams & { text: string }, PlacedId[]];
  "textDocument/codeAction": [
    { textDocument: { uri: string }; range: Range; context: CodeActionContext },
    CodeAction[] | null,
  ];
  "codeAction/resolve": [CodeAction, CodeAction];
}

export interface Cursor {
  uri: string;
  fileName: string;
  position: Position;
}

/** What has the keyboard once the cursor has moved. */
export type Focus = "graph" | "text";

/** All that the graph needs of the editor around it. */
export interface GraphHost {
  /** Asks the language server that has the cursor's document. */
  ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
  ): Promise<Requests[Method][1]>;
  post(message: ToPage): void;
  isVisible(): boolean;
  isEditable(): boolean;
  moveCursor(position: Position, focus: Focus): Promise<void>;
  applyEdit(edit: WorkspaceEdit): Promise<void>;
  save(suggestedName: string, text: string): Promise<void>;
}
