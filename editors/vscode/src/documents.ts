import {
  commands,
  Disposable,
  EventEmitter,
  languages,
  workspace,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextDocumentContentChangeEvent,
} from "vscode";
import { isListing, languagesServed, mentionsAssembly, type Standing } from "./recognize";
import { schemesServed } from "./schemes";
import { servesCpp } from "./settings";

/** What VS Code cannot tell by itself. It reads a first line only when it opens a file, and a new one is empty then. */
function isUnrecognised(document: TextDocument): boolean {
  if (document.languageId !== "plaintext") return false;
  return (document.isUntitled && document.lineAt(0).text === "; SPIR-V") || isListing(document.getText());
}

/** Knows which open documents hold assembly, so that no server starts for those that do not. */
export class Documents implements Disposable {
  private readonly withAssembly = new WeakSet<TextDocument>();
  /** Once each time that it is opened, so that a person can choose another. */
  private readonly givenLanguage = new WeakSet<TextDocument>();
  private readonly found = new EventEmitter<{ document: TextDocument; standing: Standing }>();
  readonly onDidFind = this.found.event;
  private readonly subscriptions = Disposable.from(
    this.found,
    workspace.onDidOpenTextDocument((document) => this.inspect(document)),
    workspace.onDidChangeTextDocument((change) => this.inspectChange(change)),
  );

  dispose(): void {
    this.subscriptions.dispose();
  }

  inspectAll(): void {
    for (const document of workspace.textDocuments) this.inspect(document);
    this.offerCommands();
  }

  /** Nothing for a document that has no assembly, or is in a language that is not served. */
  standingOf(document: TextDocument): Standing | undefined {
    return this.withAssembly.has(document) ? standingOfLanguage(document) : undefined;
  }

  private inspect(document: TextDocument): void {
    if (!this.givenLanguage.has(document) && isUnrecognised(document)) {
      this.givenLanguage.add(document);
      void languages.setTextDocumentLanguage(document, "spirv");
    }
    const standing = standingOfLanguage(document);
    if (!standing || (document.languageId !== "spirv" && !mentionsAssembly(document.getText()))) return;
    this.withAssembly.add(document);
    this.found.fire({ document, standing });
    this.offerCommands();
  }

  private inspectChange({ document, contentChanges }: TextDocumentChangeEvent): void {
    const mayBeRecognised = ({ text, range }: TextDocumentContentChangeEvent) =>
      (document.isUntitled && range.start.line === 0) || isListing(text);
    if (document.languageId === "plaintext" && contentChanges.some(mayBeRecognised)) this.inspect(document);
    if (this.withAssembly.has(document) || !standingOfLanguage(document)) return;
    const lineAt = (line: number) => document.lineAt(Math.min(line, document.lineCount - 1)).text;
    if (contentChanges.some(({ text, range }) => mentionsAssembly(text + lineAt(range.start.line)))) {
      this.inspect(document);
    }
  }

  /** By path, since each editor's title bar decides for itself. Which form a menu sees depends on the scheme. */
  private offerCommands(): void {
    const served = workspace.textDocuments.filter((document) => this.standingOf(document));
    const paths = served.flatMap(({ uri }) => [uri.path, uri.fsPath]);
    void commands.executeCommand("setContext", "spvflow.withAssembly", paths);
  }
}

function standingOfLanguage({ languageId, uri }: TextDocument): Standing | undefined {
  if (!schemesServed().includes(uri.scheme)) return undefined;
  return (["owner", "guest"] as const).find((one) => languagesServed(one, servesCpp()).includes(languageId));
}
