import {
  Diagnostic,
  DiagnosticRelatedInformation,
  DiagnosticSeverity,
  Disposable,
  FileType,
  languages,
  Location,
  Range,
  Uri,
  workspace,
  type TextDocument,
} from "vscode";
import type * as protocol from "@spvflow/shared/protocol";
import { binaryScheme } from "./recognize";
import { fileBehind, nameOf } from "./schemes";
import type { Server } from "./server";
import { shaderPaths } from "./shaderPaths";

const severities = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

type Placed = [shader: Uri, diagnostic: Diagnostic];

async function findShader(name: string, binary: Uri): Promise<Uri | undefined> {
  for (const path of shaderPaths(name, binary.path)) {
    const file = Uri.joinPath(binary.with({ path }));
    const found = await workspace.fs.stat(file).then(
      ({ type }) => (type & FileType.File) !== 0,
      () => false,
    );
    if (found) return file;
  }
  return undefined;
}

function wholeLine(line: number): Range {
  const pastAnyEnd = 10_000;
  return new Range(line, 0, line, pastAnyEnd);
}

async function place(findings: protocol.ShaderFinding[], shown: Uri): Promise<Placed[]> {
  const shaders = new Map<string, Uri | undefined>();
  for (const { source } of findings.flatMap((finding) => [finding, ...finding.notes])) {
    if (source && !shaders.has(source.file))
      shaders.set(source.file, await findShader(source.file, fileBehind(shown)));
  }
  const inShader = (source: protocol.ShaderLine | null) => {
    const shader = source && shaders.get(source.file);
    return shader ? new Location(shader, wholeLine(source.line)) : undefined;
  };
  const inBinary = ({ start, end }: protocol.Range) =>
    new Location(shown, new Range(start.line, start.character, end.line, end.character));
  return findings.flatMap(({ severity, rule, message, range, source, notes }): Placed[] => {
    const location = inShader(source);
    if (!location) return [];
    const diagnostic = new Diagnostic(location.range, message, severities[severity]);
    diagnostic.source = "spvflow";
    diagnostic.code = rule;
    diagnostic.relatedInformation = [
      ...notes.map(
        (note) =>
          new DiagnosticRelatedInformation(inShader(note.source) ?? inBinary(note.range), note.message),
      ),
      new DiagnosticRelatedInformation(inBinary(range), `compiled to this instruction of ${nameOf(shown)}`),
    ];
    return [[location.uri, diagnostic]];
  });
}

/** Shows the findings of each open binary in the shaders that it was compiled from too. */
export class ShaderFindings implements Disposable {
  private readonly collection = languages.createDiagnosticCollection("spvflow-shaders");
  private readonly placed = new Map<TextDocument, Placed[]>();
  /** The newest request of each binary, so that the answer to an older one is dropped. */
  private readonly asked = new Map<TextDocument, object>();
  private readonly subscriptions = Disposable.from(
    this.collection,
    languages.onDidChangeDiagnostics(({ uris }) => {
      const changed = new Set(uris.filter(({ scheme }) => scheme === binaryScheme).map(String));
      for (const document of workspace.textDocuments) {
        if (changed.has(document.uri.toString())) void this.refresh(document);
      }
    }),
    workspace.onDidCloseTextDocument((document) => {
      this.asked.delete(document);
      if (this.placed.delete(document)) this.show();
    }),
  );

  constructor(private readonly server: Server) {}

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async refresh(document: TextDocument): Promise<void> {
    const request = {};
    this.asked.set(document, request);
    // A client takes its diagnostics away when the last tab closes or the server stops.
    const findings = languages.getDiagnostics(document.uri).length > 0 ? await this.ask(document) : [];
    const placed = await place(findings, document.uri);
    if (this.asked.get(document) !== request) return;
    this.placed.set(document, placed);
    this.show();
  }

  private ask(document: TextDocument): Promise<protocol.ShaderFinding[]> {
    return this.server.ask<protocol.ShaderFinding[]>("spvflow/shaderFindings", document).catch(() => []);
  }

  private show(): void {
    this.collection.clear();
    this.collection.set(
      [...this.placed.values()].flat().map(([shader, diagnostic]) => [shader, [diagnostic]]),
    );
  }
}
