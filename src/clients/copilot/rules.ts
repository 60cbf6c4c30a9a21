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
import { asPartOf } from '../shared/bundles';
import { replacing } from '../shared/fixes';
import { addIndexedFile, addSentFile, addUnsentFile } from '../shared/instructions';
import { bodyOf, fieldOf } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { acceptsEncoding } from './faults';
import { filesAt, type Plugin } from './pluginParts';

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
  const reason = 'The words with which the agent introduces its list of rules that apply to some files only.';
  scan.addWrapper('Rule table header', builtIn.tokensOf('ruleTable'), rows, reason);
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
  const reason = `One table row is sent, until the model works on ${pattern}.`;
  return addIndexedFile(scan, file, { kind: 'rule', load: 'conditional', reason, tokens: scan.count(text), text });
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
  const message = `${name} is sent on every turn: ${scan.clientLabel} scopes rules with "${key}" and ignores "globs".`;
  const fixes = edit && [replacing(`Rename globs to ${key}`, file, edit, true)];
  scan.reportOn('always-loaded', name, locate(file, span), message, fixes);
}

/** A plugin's rules have Cursor's format, not that of a project's. */
export function scanPluginRules(scan: Scan, plugins: readonly Plugin[]): void {
  const wrapperTokens = scan.count('<custom_instruction>\n') + scan.count('</custom_instruction>\n\n');
  const reason = 'A rule of a plugin is sent only with a description and "alwaysApply".';
  for (const { id, rules } of plugins)
    asPartOf(scan, id, () => {
      for (const file of filesAt(scan, rules, (name) => name.endsWith('.mdc')))
        if (fieldOf(file, 'alwaysApply') === true && fieldOf(file, 'description'))
          addSentFile(scan, file, { kind: 'rule', text: bodyOf(file), wrapperTokens });
        else addUnsentFile(scan, file, 'never', reason, 'rule');
    });
}
