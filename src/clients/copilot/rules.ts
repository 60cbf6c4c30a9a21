import { join } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { asString, asStrings, type JsonObject } from '../../base/values';
import { oneLine } from '../../base/wording';
import { relativeSlashed } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { parseFrontMatter } from '../../formats/frontMatter';
import { validFrontMatter } from '../../formats/quoting';
import { locate } from '../../formats/text';
import type { ScannedItem } from '../../report/item';
import type { BuiltIn } from '../shared/builtIn';
import { addSentFile, addUnsentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { acceptsEncoding } from './encoding';

const EVERY_FILE = ['', '*', '**', '**/*'];

interface RuleFolders {
  readonly home: string;
  readonly project: readonly string[];
  /** From `COPILOT_CUSTOM_INSTRUCTIONS_DIRS`. */
  readonly extra: readonly string[];
}

export function scanRules(scan: Scan, builtIn: BuiltIn, { home, project, extra }: RuleFolders): void {
  const below = (folder: string, ending: string, base?: string): { path: string; base?: string }[] =>
    scan.files(folder, (name) => name.toLowerCase().endsWith(ending)).map((path) => ({ path, base }));
  const found = [
    ...below(join(home, 'instructions'), '.instructions.md'),
    ...project.flatMap((base) => [
      ...below(join(base, '.github', 'instructions'), '.instructions.md', base),
      ...below(join(base, '.claude', 'rules'), '.md', base),
    ]),
    ...extra.flatMap((base) => [...below(base, '.instructions.md'), ...below(join(base, '.claude', 'rules'), '.md')]),
  ];
  const rows = uniqueBy(found, ({ path }) => scan.context.tree.realPath(path)).flatMap(({ path, base }) => {
    const file = scan.read(path);
    const shown = base ? relativeSlashed(base, path) : scan.context.sentPath(path);
    // A project's rule is sent however it is saved.
    return file && (base !== undefined || acceptsEncoding(scan, file, 'rule'))
      ? (addRule(scan, file, shown) ?? [])
      : [];
  });
  scan.addWrapper(
    'Rule table header',
    builtIn.tokensOf('ruleTable'),
    rows,
    'The words with which the agent introduces its list of rules that apply to some files only.',
  );
}

/** Gives the item if the rule is a row of the table. */
function addRule(scan: Scan, file: TextFile, shownPath: string): ScannedItem | undefined {
  const { strict, repaired = {}, problem } = parseFrontMatter(file);
  // Broken YAML keeps its scope and loses its description.
  const fields = problem ? repaired : strict;
  if (asStrings(fields.excludeAgent).includes('coding-agent'))
    return void addUnsentFile(scan, file, 'never', 'Left out by "excludeAgent".', 'rule');
  const pattern = patternOf(fields.applyTo ?? fields.paths);
  if (EVERY_FILE.includes(pattern)) {
    addSentFile(scan, file, { kind: 'rule', text: file.text, wrapperTokens: file.text.endsWith('\n') ? 0 : 1 });
    return void reportUnscoped(scan, file, fields);
  }
  const description = oneLine(asString(strict.description) ?? '').replaceAll('|', '\\|');
  const text = `| ${pattern} | '${shownPath}' | ${description} |\n`;
  return scan.add({
    kind: 'rule',
    name: scan.nameOf(file.path),
    load: 'conditional',
    reason: `One table row is sent, until the model works on ${pattern}.`,
    tokens: scan.count(text),
    loadedTokens: scan.countLoaded(file.text),
    text,
    source: locate(file),
  });
}

function patternOf(value: unknown): string {
  return asStrings(value)
    .flatMap((patterns) => patterns.split(','))
    .map((pattern) => pattern.trim())
    .filter(Boolean)
    .join(', ');
}

function reportUnscoped(scan: Scan, file: TextFile, fields: JsonObject): void {
  const span = parseFrontMatter(file).keySpan('globs');
  const isMeant = 'applyTo' in fields || 'paths' in fields || fields.alwaysApply === true;
  if (!span || isMeant || EVERY_FILE.includes(patternOf(fields.globs))) return;
  const name = scan.nameOf(file.path);
  // Claude Code reads its own folder too, and knows only "paths".
  const key = name.includes('.claude/') ? 'paths' : 'applyTo';
  const edit = validFrontMatter(file, { ...span, text: key });
  scan.report({
    rule: 'always-loaded',
    message: `${name} is sent on every turn: ${scan.clientLabel} scopes rules with "${key}" and ignores "globs".`,
    subjects: [name],
    source: locate(file, span),
    fixes: edit && [
      { title: `Rename globs to ${key}`, safe: true, edits: [{ type: 'replace', path: file.path, ...edit }] },
    ],
  });
}
