import assert from 'node:assert/strict';
import { reportOf } from '../../src/analysis/analysis';
import { measureServers } from '../../src/features/servers/measure';
import type { AnalysisRequest } from '../../src/analysis/request';
import { openSession } from '../../src/features/session';
import { writeChanges } from '../../src/files/write';
import { resolveEdits, type Edit } from '../../src/formats/edits';
import { Scratch, type Files } from './workspace';

type Options = Partial<AnalysisRequest> & { measure?: boolean };

/** Runs the real analysis, and checks that the rows add up. */
export async function analyse(source: Scratch | Files, { measure, ...options }: Options = {}) {
  const scratch = source instanceof Scratch ? source : new Scratch(source);
  const session = openSession(scratch.host);
  const request = { folder: scratch.dir, ...options };
  if (measure) {
    const servers = (await session.analyse(request)).setup.servers.map(({ definition }) => definition);
    await measureServers(session, servers, { timeoutMs: 30_000 });
  }
  const analysis = await session.analyseFully(request);
  const report = reportOf(analysis, true);
  assert.equal(
    report.items.reduce((total, item) => total + (item.tokens ?? 0), 0),
    report.total,
  );
  assert.equal(new Set(report.items.map(({ id }) => id)).size, report.items.length);
  const apply = (edits: readonly Edit[]) => {
    writeChanges(resolveEdits(analysis.place.tree, edits));
    return analyse(scratch, options);
  };
  return {
    ...report,
    scratch,
    session,
    analysis,
    apply,
    /** Everything of the user's that is sent. */
    sent: report.items.map(({ text }) => text).join('\n'),
    /** The rules of the findings that a user is shown as problems. */
    problems: report.findings
      .filter(({ severity }) => severity === 'error' || severity === 'warning')
      .map(({ rule }) => rule),
    item(id: string) {
      return (
        report.items.find((item) => item.id === id) ??
        assert.fail(`no ${id} among ${report.items.map((item) => item.id)}`)
      );
    },
    finding(rule: string) {
      return (
        report.findings.find((finding) => finding.rule === rule) ??
        assert.fail(`no ${rule} among ${report.findings.map((finding) => finding.rule)}`)
      );
    },
    fix(rule: string, title = /./) {
      const fixes = report.findings
        .filter((finding) => finding.rule === rule)
        .flatMap((finding) => finding.fixes ?? []);
      return apply((fixes.find((fix) => title.test(fix.title)) ?? assert.fail(`no fix for ${rule}`)).edits);
    },
  };
}
