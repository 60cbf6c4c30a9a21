import { resolve } from 'node:path';
import { memoByKey } from '../../base/memo';
import { listOf } from '../../base/wording';
import { auditSince, readReasons } from '../../features/audit/since';
import { auditMarkdown } from '../../views/audit/markdown';
import { auditLines } from '../../views/audit/terminal';
import { printJson, printLines, printNote, printText, shownPath } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly base: string;
  readonly reasons?: string;
  readonly markdown?: boolean;
  readonly all?: boolean;
}

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const reasons = options.reasons === undefined ? {} : readReasons(resolve(options.reasons));
  const workspace = new Workspace(dir, options);
  const analysis = await workspace.session.analyse({ ...workspace.request, scope: 'project' });
  const audit = await auditSince(workspace.session, analysis, options.base, reasons);
  const { place, sharing } = analysis;
  const nameOf = (path: string): string => shownPath(path, options.markdown ? place.root : place.cwd);
  const isShared = memoByKey((path) => sharing.isShared(path));
  const ids = new Set(audit.passages.flatMap(({ id, sections }) => [id, ...sections]));
  const unused = Object.keys(reasons).filter((id) => !ids.has(id));
  if (unused.length > 0) printNote(`no changed passage or section has the id ${listOf(unused)}`);
  if (options.json) printJson({ version: 1, ...audit }, place.cwd);
  else if (options.markdown) printText(auditMarkdown(audit, options.base, nameOf, isShared));
  else printLines(auditLines(audit, options.base, nameOf, options.all));
  if (!audit.ok) process.exitCode = 1;
}
