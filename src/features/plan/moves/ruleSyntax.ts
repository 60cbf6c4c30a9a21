import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { asObject } from '../../../base/values';
import { oneLine } from '../../../base/wording';
import { toSlashes } from '../../../files/paths';
import type { TextFile } from '../../../files/tree';
import type { Edit } from '../../../formats/edits';
import { frontMatterBlock } from '../../../formats/frontMatter';
import { difference } from '../../../formats/text';

/** When a rule is sent: for the files that match `paths`, or without those, when the model picks it by `trigger`. */
export interface RuleScope {
  readonly paths?: readonly string[];
  readonly trigger?: string;
}

/** How the rules of one folder are scoped. */
export interface RuleSyntax {
  readonly folder: string;
  readonly ending: string;
  /** The clients whose own folder it is. */
  readonly clients: readonly string[];
  /** The one that can pick a rule by its description alone. */
  readonly picksByDescription?: string;
  /** The front matter's entries as they are written. An empty one is removed. */
  entriesOf(scope: RuleScope): Record<string, string>;
}

function entry(key: string, value: unknown): Record<string, string> {
  return { [key]: value ? stringify({ [key]: value }, { lineWidth: 0 }) : '' };
}

const SYNTAXES: readonly RuleSyntax[] = [
  { folder: '.claude/rules', ending: '.md', clients: ['claude-code'], entriesOf: ({ paths }) => entry('paths', paths) },
  {
    folder: '.github/instructions',
    ending: '.instructions.md',
    clients: ['copilot', 'vscode-chat'],
    // Copilot CLI sends a rule without a pattern on every turn.
    picksByDescription: 'vscode-chat',
    entriesOf: ({ paths = [], trigger }) => ({
      ...(trigger && entry('description', oneLine(trigger))),
      ...entry('applyTo', paths.flatMap(withoutBraces).join(',')),
    }),
  },
  {
    folder: '.cursor/rules',
    ending: '.mdc',
    clients: ['cursor'],
    picksByDescription: 'cursor',
    // This only looks like YAML: Cursor writes its values bare.
    entriesOf: ({ paths = [], trigger }) => ({
      ...(trigger && { description: `description: ${oneLine(trigger)}\n` }),
      globs: `${`globs: ${oneLine(paths.flatMap(withoutBraces).join(','))}`.trimEnd()}\n`,
      alwaysApply: 'alwaysApply: false\n',
    }),
  },
];

/** A list that is split at its commas cannot hold `{a,b}`. */
function withoutBraces(pattern: string): string[] {
  const [, before, choices, after = ''] = /^([^{]*)\{([^{}]*)\}(.*)$/.exec(pattern) ?? [];
  return choices?.split(',').flatMap((choice) => withoutBraces(`${before ?? ''}${choice}${after}`)) ?? [pattern];
}

/** The syntax of the rule at `path`, and the folder that its patterns start from. */
export function syntaxAt(path: string): { syntax: RuleSyntax; base: string } | undefined {
  const positionOf = ({ folder }: RuleSyntax): number => toSlashes(path).lastIndexOf(`/${folder}/`);
  const syntax = SYNTAXES.find((one) => positionOf(one) >= 0);
  return syntax && { syntax, base: path.slice(0, positionOf(syntax)) };
}

export function canExpress(syntax: RuleSyntax, client: string, { paths = [], trigger }: RuleScope): boolean {
  return paths.length > 0 || (Boolean(trigger) && syntax.picksByDescription === client);
}

/** Where a new rule goes below `base`, and what it opens with. Absent where the client has no such rules. */
export function newScopedRule(
  client: string,
  base: string,
  name: string,
  scope: RuleScope,
): { path: string; frontMatter: string } | undefined {
  const syntax = SYNTAXES.find(({ clients }) => clients.includes(client));
  if (!syntax || !canExpress(syntax, client, scope)) return undefined;
  const frontMatter = `---\n${Object.values(syntax.entriesOf(scope)).join('')}---\n\n`;
  return { path: join(base, syntax.folder, name + syntax.ending), frontMatter };
}

/** Writes the entries into the front matter, and leaves its other lines as they are. */
export function entryEdits({ path, text }: TextFile, entries: Readonly<Record<string, string>>): Edit[] {
  const block = frontMatterBlock(text)?.block;
  // These are made after any edits to the text, so the new front matter ends up above a note at the top.
  if (!block)
    return Object.entries(asObject(parse(Object.values(entries).join('')))).map(([key, value]) => ({
      type: 'set-front-matter',
      path,
      keys: [key],
      value,
    }));
  const before = text.slice(block.start, block.end);
  const after = Object.entries(entries).reduce((yaml, [key, written]) => {
    const existing = new RegExp(`^${key}:.*\\r?\\n(?:(?:[ \\t]|- ).*\\r?\\n)*`, 'm');
    return existing.test(yaml) ? yaml.replace(existing, () => written) : yaml + written;
  }, before);
  const { start, end, text: changed } = difference(before, after);
  return [{ type: 'replace', path, start: block.start + start, end: block.start + end, text: changed }];
}
