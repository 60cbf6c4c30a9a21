import * as vscode from 'vscode';
import { groupBy } from '../base/collections';
import type { Severity } from '../report/finding';
import type { SentFinding } from '../service/findingService';

import { rangeOf, type Parts } from './commands';
import { Disposables } from './disposable';
import { visiblePaths } from './documents';

const SEVERITY: Readonly<Record<Severity, vscode.DiagnosticSeverity>> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
  hint: vscode.DiagnosticSeverity.Hint,
};

/** Linting waits this long after a refresh, so that it never delays the figure. */
const LINT_DELAY_MS = 80;

export class Diagnostics extends Disposables {
  private readonly collection = this.own(vscode.languages.createDiagnosticCollection('contextRent'));
  private readonly dimmed = this.own(vscode.window.createTextEditorDecorationType({ opacity: '0.45' }));
  private shown = new Map<string, { finding: SentFinding; diagnostic: vscode.Diagnostic }[]>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly parts: Parts) {
    super();
    const schedule = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.update().catch((error: Error) => parts.log.error(error)), LINT_DELAY_MS);
    };
    this.own(parts.budget.onDidChange(schedule));
    this.own(vscode.window.onDidChangeVisibleTextEditors(schedule));
    this.own({ dispose: () => clearTimeout(this.timer) });
  }

  at(uri: vscode.Uri, range: vscode.Range): { finding: SentFinding; diagnostic: vscode.Diagnostic }[] {
    const touchesLines = ({ start, end }: vscode.Range): boolean =>
      start.line <= range.end.line && end.line >= range.start.line;
    return (this.shown.get(uri.toString()) ?? []).filter(({ diagnostic }) => touchesLines(diagnostic.range));
  }

  private async update(): Promise<void> {
    const { core, budget } = this.parts;
    const editors = vscode.window.visibleTextEditors;

    const findings = budget.state.snapshot?.hasConfig ? await core.findings.findings(visiblePaths()) : [];
    const entries = findings.flatMap((finding) =>
      finding.source
        ? {
            uri: budget.uriOf(finding.source.path).toString(),
            finding,
            diagnostic: this.diagnosticOf(finding, rangeOf(finding.source)),
          }
        : [],
    );
    const previous = this.shown;
    this.shown = groupBy(entries, ({ uri }) => uri);
    const signature = (list: { finding: SentFinding }[] | undefined): string =>
      JSON.stringify(list?.map(({ finding }) => finding));
    for (const uri of new Set([...previous.keys(), ...this.shown.keys()])) {
      const now = this.shown.get(uri);
      if (signature(now) !== signature(previous.get(uri)))
        this.collection.set(
          vscode.Uri.parse(uri),
          now?.map(({ diagnostic }) => diagnostic),
        );
    }
    for (const editor of editors) {
      const unread = (this.shown.get(editor.document.uri.toString()) ?? []).flatMap(
        ({ finding }) => finding.unread ?? [],
      );
      editor.setDecorations(this.dimmed, unread.map(rangeOf));
    }
  }

  private diagnosticOf({ message, severity, rule, related }: SentFinding, range: vscode.Range): vscode.Diagnostic {
    const diagnostic = new vscode.Diagnostic(range, message, SEVERITY[severity]);
    diagnostic.source = 'Context Rent';
    diagnostic.code = rule;
    diagnostic.relatedInformation = related?.map(
      ({ source, message: text }) =>
        new vscode.DiagnosticRelatedInformation(
          new vscode.Location(this.parts.budget.uriOf(source.path), rangeOf(source)),
          text,
        ),
    );
    return diagnostic;
  }
}
