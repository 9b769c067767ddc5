import { setDiagnostics } from "@codemirror/lint";
import {
  findReferencesKeymap,
  formatKeymap,
  hoverTooltips,
  jumpToDefinitionKeymap,
  LSPClient,
  renameKeymap,
  serverCompletion,
  signatureHelp,
  type Transport,
} from "@codemirror/lsp-client";
import { EditorState, type ChangeSpec, type Text } from "@codemirror/state";
import { keymap, type ViewUpdate } from "@codemirror/view";
import { basicSetup, EditorView } from "codemirror";
import DOMPurify from "dompurify";
import type {
  Diagnostic,
  Position,
  PublishDiagnosticsParams,
  WorkspaceEdit,
} from "vscode-languageserver-protocol";
import { assembly } from "./language";

export interface Watcher {
  onDiagnostics(diagnostics: Diagnostic[]): void;
  onTextChange(): void;
  onCursor(): void;
}

const clientCapabilities = {
  textDocument: {
    publishDiagnostics: { versionSupport: true, relatedInformation: true },
    codeAction: {
      codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix", "source"] } },
      resolveSupport: { properties: ["edit"] },
      dataSupport: true,
    },
  },
};

export function severityOf({ severity }: Diagnostic): "error" | "warning" | "hint" {
  return severity === 1 ? "error" : severity === 2 ? "warning" : "hint";
}

export function messageOf({ message }: Diagnostic): string {
  return typeof message === "string" ? message : message.value;
}

function offsetOf(text: Text, { line, character }: Position): number {
  if (line >= text.lines) return text.length;
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}

/** A hover's links are to places in the text, which a browser could not open. */
function sanitizeHTML(markup: string): string {
  return DOMPurify.sanitize(markup, {
    USE_PROFILES: { html: true },
    FORBID_TAGS: ["a", "img", "form", "style"],
  });
}

/** One text in an editor, tied to the language server. */
export class Workbench {
  readonly view: EditorView;
  name = "";
  uri = "";
  private readonly client: LSPClient;
  private opened = 0;

  constructor(
    parent: HTMLElement,
    transport: Transport,
    private readonly watcher: Watcher,
  ) {
    this.view = new EditorView({ parent });
    this.client = new LSPClient({
      timeout: 600_000,
      sanitizeHTML,
      extensions: [{ clientCapabilities }, serverCompletion(), hoverTooltips(), signatureHelp()],
      notificationHandlers: {
        "textDocument/publishDiagnostics": (_client, params: PublishDiagnosticsParams) => {
          this.show(params);
          return true;
        },
      },
    }).connect(transport);
  }

  get text(): Text {
    return this.view.state.doc;
  }

  get cursor(): Position {
    const { head } = this.view.state.selection.main;
    const { number, from } = this.text.lineAt(head);
    return { line: number - 1, character: head - from };
  }

  open(name: string, text: string): void {
    this.name = name;
    this.uri = `untitled:${++this.opened}/${encodeURIComponent(name)}`;
    const extensions = [
      basicSetup,
      assembly,
      this.client.plugin(this.uri, "plaintext"),
      keymap.of([...formatKeymap, ...renameKeymap, ...jumpToDefinitionKeymap, ...findReferencesKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "SPIR-V assembly" }),
      EditorView.updateListener.of((update) => this.follow(update)),
    ];
    this.view.setState(EditorState.create({ doc: text, extensions }));
    this.watcher.onTextChange();
    this.watcher.onCursor();
  }

  setEnvironment(targetEnv: string): void {
    this.client.notification("workspace/didChangeConfiguration", { settings: { targetEnv } });
  }

  ask<Result>(method: string, params: unknown): Promise<Result> {
    return this.client.request(method, params);
  }

  moveCursor(position: Position): void {
    const anchor = offsetOf(this.text, position);
    this.view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { yMargin: 60 }),
    });
  }

  changesOf(edit: WorkspaceEdit | undefined): ChangeSpec[] {
    return (edit?.changes?.[this.uri] ?? []).map(({ range, newText }) => ({
      from: offsetOf(this.text, range.start),
      to: offsetOf(this.text, range.end),
      insert: newText,
    }));
  }

  private follow({ docChanged, selectionSet }: ViewUpdate): void {
    if (docChanged) {
      // At once, so that the server's places are always those of the text on show.
      this.client.sync();
      this.watcher.onTextChange();
    }
    if (docChanged || selectionSet) this.watcher.onCursor();
  }

  private show({ uri, version, diagnostics }: PublishDiagnosticsParams): void {
    if (uri !== this.uri || version !== this.client.workspace.getFile(uri)?.version) return;
    const marks = diagnostics.map((one) => ({
      from: offsetOf(this.text, one.range.start),
      to: offsetOf(this.text, one.range.end),
      severity: severityOf(one),
      message: messageOf(one),
      source: String(one.code),
    }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
    this.watcher.onDiagnostics(diagnostics);
  }
}
