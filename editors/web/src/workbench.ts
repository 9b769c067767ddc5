import { isolateHistory } from "@codemirror/commands";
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
import { Compartment, Transaction, type ChangeSpec, type Text } from "@codemirror/state";
import { keymap, type ViewUpdate } from "@codemirror/view";
import { basicSetup, EditorView } from "codemirror";
import DOMPurify from "dompurify";
import type {
  Diagnostic,
  Position,
  PublishDiagnosticsParams,
  TextEdit,
  WorkspaceEdit,
} from "vscode-languageserver-protocol";
import { assembly } from "./language";
import { provenance, setProvenance, trackProvenance, type Provenance } from "./provenance";
import type { Sample } from "./sample";
import { typing } from "./typing";

export interface Watcher {
  onDiagnostics(): void;
  onNewFile(): void;
  /** Of the text, its name or its environment. */
  onChange(): void;
  onCursor(): void;
}

const scrollMargin = 40;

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
  uri = "";
  /** What the person's own texts get. */
  chosenEnvironment = "";
  findings: Diagnostic[] = [];
  private readonly client: LSPClient;
  private readonly openDocument = new Compartment();
  private opened = 0;

  constructor(
    parent: HTMLElement,
    transport: Transport,
    private readonly watcher: Watcher,
  ) {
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
    const extensions = [
      basicSetup,
      assembly,
      typing,
      trackProvenance(() => this.chosenEnvironment),
      this.openDocument.of([]),
      keymap.of([...formatKeymap, ...renameKeymap, ...jumpToDefinitionKeymap, ...findReferencesKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "SPIR-V assembly" }),
      EditorView.updateListener.of((update) => this.follow(update)),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  get file(): Provenance["file"] {
    return this.view.state.field(provenance).file;
  }

  get environment(): string {
    return this.view.state.field(provenance).environment;
  }

  get sample(): Sample {
    return { ...this.file, environment: this.environment, text: this.text.toString() };
  }

  get text(): Text {
    return this.view.state.doc;
  }

  get cursor(): Position {
    const { head } = this.view.state.selection.main;
    const { number, from } = this.text.lineAt(head);
    return { line: number - 1, character: head - from };
  }

  /** In one step that can be undone, unless it is the first text. */
  open({ text, environment, ...file }: Sample): void {
    this.view.dispatch({
      changes: { from: 0, to: this.text.length, insert: text },
      selection: { anchor: 0 },
      effects: setProvenance.of({ file, environment }),
      annotations: [isolateHistory.of("full"), Transaction.addToHistory.of(this.opened > 0)],
    });
    this.view.scrollDOM.scrollTo(0, 0);
  }

  forgetName(): void {
    const effects = setProvenance.of({ file: { name: "" }, environment: this.environment });
    this.view.dispatch({ effects, annotations: isolateHistory.of("full") });
  }

  chooseEnvironment(environment: string): void {
    this.chosenEnvironment = environment;
    const effects = setProvenance.of({ file: this.file, environment });
    this.view.dispatch({ effects, annotations: isolateHistory.of("full") });
  }

  ask<Result>(method: string, params: unknown): Promise<Result> {
    return this.client.request(method, params);
  }

  askAt<Result>(method: string, position: Position): Promise<Result> {
    return this.ask(method, { textDocument: { uri: this.uri }, position });
  }

  /** Scrolls the editor alone. CodeMirror would also scroll the page, which on a phone takes the graph away. */
  moveCursor(position: Position): void {
    const anchor = offsetOf(this.text, position);
    this.view.dispatch({ selection: { anchor } });
    const { top, bottom } = this.view.lineBlockAt(anchor);
    const { scrollDOM } = this.view;
    const { scrollTop, clientHeight } = scrollDOM;
    if (top < scrollTop + scrollMargin || bottom > scrollTop + clientHeight - scrollMargin) {
      scrollDOM.scrollTop = top - clientHeight / 2;
    }
  }

  /** Brings the cursor into sight on the page, and gives it the keyboard. */
  focus(): void {
    this.view.focus();
    this.view.dispatch({ scrollIntoView: true });
  }

  changesOf(edit: WorkspaceEdit | undefined): ChangeSpec[] {
    return this.changesOfEdits(edit?.changes?.[this.uri] ?? []);
  }

  changesOfEdits(edits: TextEdit[]): ChangeSpec[] {
    return edits.map(({ range, newText }) => ({
      from: offsetOf(this.text, range.start),
      to: offsetOf(this.text, range.end),
      insert: newText,
    }));
  }

  private follow({ docChanged, selectionSet, startState, state }: ViewUpdate): void {
    const [before, now] = [startState.field(provenance), state.field(provenance)];
    if (now.environment !== before.environment) {
      this.client.notification("workspace/didChangeConfiguration", {
        settings: { targetEnv: now.environment },
      });
    }
    const isNewFile = now.file !== before.file;
    if (isNewFile) this.reopen();
    // At once, so that the server's places are always those of the text on show.
    else if (docChanged) this.client.sync();
    if (docChanged || now !== before) this.watcher.onChange();
    if (docChanged || selectionSet || isNewFile) this.watcher.onCursor();
  }

  private reopen(): void {
    const { name } = this.file;
    this.uri = `untitled:${++this.opened}/${encodeURIComponent(name)}`;
    // To the server, a text in this language and with no name is what standard input is to `check`.
    const plugin = this.client.plugin(this.uri, name ? "plaintext" : "spirv");
    this.view.dispatch(
      { effects: this.openDocument.reconfigure(plugin) },
      setDiagnostics(this.view.state, []),
    );
    this.watcher.onNewFile();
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
    this.findings = diagnostics;
    this.watcher.onDiagnostics();
  }
}
