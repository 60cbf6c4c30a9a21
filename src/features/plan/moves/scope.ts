import { join } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import { unique } from '../../../base/collections';
import { asStrings } from '../../../base/values';
import { listOf } from '../../../base/wording';
import type { Lever } from '../../../clients/client';
import { toSlashes } from '../../../files/paths';
import type { FileTree, TextFile } from '../../../files/tree';
import { glob } from '../../../files/walk';
import { parseFrontMatter } from '../../../formats/frontMatter';
import { parseBlocks } from '../../../formats/markdown';
import { BINDING, EVERY_TASK, OCCASION } from './cues';
import { leverId } from './names';
import { isGenerated } from './regions';
import type { Source } from './sources';

const FIELDS_BY_FOLDER: Readonly<Record<string, (patterns: readonly string[]) => Record<string, unknown>>> = {
  '/.claude/rules/': (patterns) => ({ paths: patterns }),
  '/.github/instructions/': (patterns) => ({ applyTo: patterns.join(',') }),
  '/.cursor/rules/': (patterns) => ({ globs: patterns.join(','), alwaysApply: false }),
};
const CODE_FOLDERS = ['', 'src/', 'packages/', 'apps/', 'services/'];
const STATES_SCOPE =
  /\b(appl(y|ies)|scope|(rules|conventions|guidelines|instructions) for|gilt|gelten|s.appliquen?t?|aplican?)\b|適用|适用|적용/i;
const EXCLUDES = /\b(not|never|except|outside|unless|see|run|read|nicht|außer|sauf|excepto)\b/i;
const PLACE =
  /\b(in|under|inside|within|below|to|for|matching|edit(ing)?|touch(ing)?|on|unter|dans|sous|en)( the)? `|`\s*\P{ASCII}/iu;

/** Scopes a rule to the paths that its front matter, its opening or its name points at. */
export function scopeLever({ place: { tree } }: Analysis, { file, name, items }: Source): Lever | undefined {
  const path = toSlashes(items.find(({ kind }) => kind === 'rule')?.file?.path ?? '');
  const [folder, fieldsOf] = Object.entries(FIELDS_BY_FOLDER).find(([known]) => path.includes(known)) ?? [];
  const { problem, repaired } = parseFrontMatter(file);
  if (!folder || !fieldsOf || (problem && !repaired) || isGenerated(file)) return undefined;
  const base = path.slice(0, path.lastIndexOf(folder));
  const existing = (written: readonly string[]): string[] =>
    unique(written.flatMap((one) => patternOf(tree, base, one) ?? []));
  const declared = [repaired?.paths, repaired?.globs, repaired?.applyTo].flatMap(asStrings);
  const stem = path.replace(/^.*\/|\..*$/g, '');
  const opening = openingOf(file);
  const isGeneral = BINDING.test(stem) || opening.some((sentence) => EVERY_TASK.test(sentence));
  const named = isGeneral ? [] : existing(CODE_FOLDERS.map((parent) => `${parent}${stem}/`));
  const patterns = [
    existing(declared.flatMap((list) => list.split(/,(?![^{]*\})/))),
    existing(opening.flatMap(pathsScopedBy)),
    named.length === 1 ? named : [],
  ].find(({ length }) => length > 0);
  if (!patterns) return undefined;
  return {
    id: leverId('scope', name),
    title: `Scope ${name} to ${listOf(patterns)}`,
    givesUp: `The agent sees the rule only once it works on a file that matches ${listOf(patterns)}.`,
    // A folder of the same name is only a hint.
    optional: patterns === named,
    edits: Object.entries(fieldsOf(patterns)).map(([key, value]) => ({
      type: 'set-front-matter',
      path: file.path,
      keys: [key],
      value,
    })),
  };
}

/** The sentences before the first list or second heading. A path further down belongs to one rule, not to all. */
function openingOf(file: TextFile): string[] {
  const blocks = (parseBlocks(file) ?? []).map(({ token }) => token).slice(0, 2);
  return blocks
    .filter(
      ({ type }, position) => type === 'paragraph' || type === 'blockquote' || (type === 'heading' && position === 0),
    )
    .flatMap(({ raw }) => raw.split(/(?<=[.!?])\s|。/));
}

function pathsScopedBy(sentence: string): string[] {
  const words = sentence.replace(/`[^`]*`/g, '');
  // "When you edit `x`, …" scopes by its first clause only.
  const clause = STATES_SCOPE.test(words)
    ? sentence
    : OCCASION.test(words)
      ? (sentence.split(/, (?!`|or |and )/)[0] ?? '')
      : '';
  if (!PLACE.test(clause) || EXCLUDES.test(clause.replace(/`[^`]*`/g, ''))) return [];
  return [...clause.matchAll(/`([^`\s]+)`/g)].map(({ 1: written = '' }) => written);
}

function patternOf(tree: FileTree, base: string, written: string): string | undefined {
  const path = written.trim().replace(/^\.\//, '');
  if (/^[*/.]*$|^[/~!]|\.\./.test(path)) return undefined;
  if (path.includes('*')) {
    const pattern = path.includes('/') ? path : `**/${path}`;
    return glob(tree, base, pattern).files.length > 0 ? pattern : undefined;
  }
  const kind = tree.kind(join(base, path));
  return kind === 'folder' ? `${path.replace(/\/$/, '')}/**` : kind && path;
}
