import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import { unique } from '../../base/collections';
import { memoByKey } from '../../base/memo';
import type { Severity } from '../../report/rules';
import type { SentFinding } from '../worker/findingService';
import { logFailure } from '../messages';
import { rangeOf, visiblePaths } from '../documents';
import type { Parts } from '../commands';
import { Queue } from '../queue';

const SEVERITY: Readonly<Record<Severity, vscode.DiagnosticSeverity>> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
  hint: vscode.DiagnosticSeverity.Hint,
};

/** Hundreds of files in one turn would block the extension host. */
const FILES_AT_A_TIME = 10;

type UriOf = (path: string) => vscode.Uri;

export interface Entry {
  readonly finding: SentFinding;
  readonly diagnostic: vscode.Diagnostic;
}

interface ShownFile {
  readonly json: string;
  readonly uri: vscode.Uri;
  readonly entries: readonly Entry[];
}

export interface Diagnostics {
  /** Those on the lines of the range, or in the whole file. */
  at(uri: vscode.Uri, range?: vscode.Range): readonly Entry[];
  /** The editor's event also tells of other extensions' diagnostics, at times so often that no lens is ever drawn. */
  readonly onDidChange: vscode.Event<void>;
}

export function registerDiagnostics({ core, budget, own }: Parts): Diagnostics {
  const collection = vscode.languages.createDiagnosticCollection('contextRent');
  const dimmed = vscode.window.createTextEditorDecorationType({ opacity: '0.45' });
  const changes = new vscode.EventEmitter<void>();
  const shown = new Map<string, ShownFile>();

  const at: Diagnostics['at'] = (uri, range) =>
    ([...shown.values()].find((file) => file.uri.toString() === uri.toString())?.entries ?? []).filter(
      ({ diagnostic: { range: own } }) =>
        !range || (own.start.line <= range.end.line && own.end.line >= range.start.line),
    );
  const show = (path: string, json: string | undefined, uriOf: UriOf): void => {
    if (json === undefined) {
      collection.delete(shown.get(path)?.uri ?? uriOf(path));
      return void shown.delete(path);
    }
    const findings = JSON.parse(json) as SentFinding[];
    const entries = findings.map((finding) => ({ finding, diagnostic: diagnosticOf(finding, uriOf) }));
    const diagnostics = entries.map(({ diagnostic }) => diagnostic);
    shown.set(path, { json, uri: uriOf(path), entries });
    collection.set(uriOf(path), diagnostics);
  };
  const update = new Queue().merging(async (isStale) => {
    const files = budget.state.snapshot?.hasConfig
      ? await core.findings.byFile(visiblePaths())
      : new Map<string, string>();
    const uriOf = memoByKey((path) => budget.uriOf(path));
    const changed = unique([...shown.keys(), ...files.keys()]).filter(
      (path) => shown.get(path)?.json !== files.get(path),
    );
    for (const [index, path] of changed.entries()) {
      if (index % FILES_AT_A_TIME === 0) await nextTurn();
      if (isStale()) return;
      show(path, files.get(path), uriOf);
      changes.fire();
    }
    for (const editor of vscode.window.visibleTextEditors) {
      const unread = at(editor.document.uri).flatMap(({ finding }) => finding.unread ?? []);
      editor.setDecorations(dimmed, unread.map(rangeOf));
    }
  });
  const follow = (): void => void update().catch(logFailure);
  budget.onDidChange(follow);
  own(collection, dimmed, changes, vscode.window.onDidChangeVisibleTextEditors(follow));
  return { at, onDidChange: changes.event };
}

function diagnosticOf({ message, severity, rule, related, source }: SentFinding, uriOf: UriOf): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(rangeOf(source), message, SEVERITY[severity]);
  diagnostic.source = 'Context Rent';
  const target = vscode.Uri.from({ scheme: 'command', path: 'contextRent.explainRule', query: JSON.stringify([rule]) });
  diagnostic.code = { value: rule, target };
  diagnostic.relatedInformation = related?.map(({ message, source }) => ({
    message,
    location: new vscode.Location(uriOf(source.path), rangeOf(source)),
  }));
  return diagnostic;
}
