import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { unique } from '../../base/collections';
import { memoByKey } from '../../base/memo';
import type { Severity } from '../../report/rules';
import type { SentFinding } from '../worker/findingService';
import { rangeOf, type Parts } from '../commands';
import { Disposables } from '../disposable';
import { visiblePaths } from '../documents';

const SEVERITY: Readonly<Record<Severity, vscode.DiagnosticSeverity>> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
  hint: vscode.DiagnosticSeverity.Hint,
};

/** Linting waits this long after a refresh, so that it never delays the figure. */
const LINT_DELAY_MS = 80;
/** Hundreds of files in one turn would block the extension host. */
const FILES_AT_A_TIME = 10;

type UriOf = (path: string) => vscode.Uri;

interface Entry {
  readonly finding: SentFinding;
  readonly diagnostic: vscode.Diagnostic;
}

interface ShownFile {
  readonly json: string;
  readonly uri: vscode.Uri;
  readonly entries: readonly Entry[];
}

export class Diagnostics extends Disposables {
  private readonly collection = this.own(vscode.languages.createDiagnosticCollection('contextRent'));
  private readonly dimmed = this.own(vscode.window.createTextEditorDecorationType({ opacity: '0.45' }));
  private readonly shown = new Map<string, ShownFile>();
  private readonly changes = this.own(new vscode.EventEmitter<void>());
  /** The editor's event also tells of other extensions' diagnostics, at times so often that no lens is ever drawn. */
  readonly onDidChange = this.changes.event;
  private updates = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly parts: Parts) {
    super();
    const schedule = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.update().catch((error: Error) => parts.log.error(error)), LINT_DELAY_MS);
    };
    this.own(parts.budget.onDidChange(schedule));
    this.own(vscode.window.onDidChangeVisibleTextEditors(schedule));
    this.own({ dispose: () => this.stop() });
  }

  at(uri: vscode.Uri, range: vscode.Range): Entry[] {
    const touchesLines = ({ start, end }: vscode.Range): boolean =>
      start.line <= range.end.line && end.line >= range.start.line;
    return this.entriesIn(uri).filter(({ diagnostic }) => touchesLines(diagnostic.range));
  }

  private entriesIn(uri: vscode.Uri): readonly Entry[] {
    return [...this.shown.values()].find((file) => file.uri.toString() === uri.toString())?.entries ?? [];
  }

  private async update(): Promise<void> {
    const { core, budget } = this.parts;
    const update = ++this.updates;
    const files = budget.state.snapshot?.hasConfig
      ? await core.findings.byFile(visiblePaths())
      : new Map<string, string>();
    if (!files) return;
    const uriOf = memoByKey((path) => budget.uriOf(path));
    const changed = unique([...this.shown.keys(), ...files.keys()]).filter(
      (path) => this.shown.get(path)?.json !== files.get(path),
    );
    for (const [index, path] of changed.entries()) {
      if (index % FILES_AT_A_TIME === 0) await nextTurn();
      if (update !== this.updates) return;
      this.show(path, files.get(path), uriOf);
      this.changes.fire();
    }
    for (const editor of vscode.window.visibleTextEditors) {
      const unread = this.entriesIn(editor.document.uri).flatMap(({ finding }) => finding.unread ?? []);
      editor.setDecorations(this.dimmed, unread.map(rangeOf));
    }
  }

  private show(path: string, json: string | undefined, uriOf: UriOf): void {
    if (json === undefined) {
      this.collection.delete(this.shown.get(path)?.uri ?? uriOf(path));
      return void this.shown.delete(path);
    }
    const findings = JSON.parse(json) as SentFinding[];
    const entries = findings.map((finding) => ({ finding, diagnostic: diagnosticOf(finding, uriOf) }));
    this.shown.set(path, { json, uri: uriOf(path), entries });
    this.collection.set(
      uriOf(path),
      entries.map(({ diagnostic }) => diagnostic),
    );
  }

  private stop(): void {
    clearTimeout(this.timer);
    this.updates++;
  }
}

function diagnosticOf({ message, severity, rule, related, source }: SentFinding, uriOf: UriOf): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(rangeOf(source), message, SEVERITY[severity]);
  diagnostic.source = 'Context Rent';
  const target = vscode.Uri.from({ scheme: 'command', path: 'contextRent.explainRule', query: JSON.stringify([rule]) });
  diagnostic.code = { value: rule, target };
  diagnostic.relatedInformation = related?.map(
    (other) =>
      new vscode.DiagnosticRelatedInformation(
        new vscode.Location(uriOf(other.source.path), rangeOf(other.source)),
        other.message,
      ),
  );
  return diagnostic;
}
