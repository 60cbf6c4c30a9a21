import { asStrings } from '../../base/values';
import type { TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import { validFrontMatter } from '../../formats/quoting';
import { locate, replaceSpans, type Replacement, type Span } from '../../formats/text';
import type { Fix } from '../../report/finding';
import { replacing } from '../shared/fixes';
import type { Scan } from '../shared/scan';
import { claudeFrontMatter } from './frontMatter';

/** The patterns that scope a rule. None means that it always loads. */
export function rulePaths(file: TextFile): string[] {
  const written = asStrings(claudeFrontMatter(file).fields?.paths).flatMap((entry) => entry.split(/,(?![^{]*\})/));
  const patterns = written.map((pattern) => pattern.trim()).filter(Boolean);
  return patterns.every((pattern) => ['**', '**/**', '/**'].includes(pattern)) ? [] : patterns;
}

/** Reports a rule, or a rule's import, that looks lazy and is sent on every turn. */
export function reportUnscopedRule(scan: Scan, file: TextFile, importer: TextFile | undefined): void {
  const name = scan.nameOf(file.path);
  const report = (at: TextFile, span: Span | undefined, why: string, fix?: Fix): void =>
    scan.reportOn('always-loaded', name, locate(at, span), `${name} is sent on every turn: ${why}`, fix && [fix]);
  if (importer) {
    const start = Math.max(0, importer.text.search(/(?<=\s)@\S/));
    const why = `Claude Code loads a rule's imports at the start, although ${scan.nameOf(importer.path)} itself is scoped.`;
    if (rulePaths(importer).length > 0)
      report(importer, { start, end: start + (/^\S*/.exec(importer.text.slice(start))?.[0].length ?? 0) }, why);
    return;
  }
  const frontMatter = parseFrontMatter(file);
  const { fields } = claudeFrontMatter(file);
  if (!fields && frontMatter.keySpan('paths')) {
    const why = 'its front matter is not valid YAML, so the scope is lost.';
    return report(file, frontMatter.keySpan('paths'), why, scopingFix(file, 'Put the patterns in quotes'));
  }
  const key = ['globs', 'applyTo'].find((candidate) =>
    asStrings(fields?.[candidate]).some((pattern) => !/^(\*\*(\/\*)?|\*|)$/.test(pattern)),
  );
  const span = key && frontMatter.keySpan(key);
  if (!span || fields?.alwaysApply === true || frontMatter.keySpan('paths')) return;
  const fix = scopingFix(file, `Rename ${key} to paths`, { ...span, text: 'paths' });
  report(file, span, `Claude Code scopes rules with "paths" and ignores "${key}".`, fix);
}

/** Absent unless Claude Code then reads the scope. */
function scopingFix(file: TextFile, title: string, change?: Replacement): Fix | undefined {
  const edit = validFrontMatter(file, change);
  if (!edit || rulePaths({ ...file, text: replaceSpans(file.text, [edit]) }).length === 0) return undefined;
  return replacing(title, file, edit, true);
}
