import { join } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import { sum, unique } from '../../../base/collections';
import { asString, asStrings, type JsonObject } from '../../../base/values';
import { listOf } from '../../../base/wording';
import type { Lever } from '../../../clients/client';
import { toSlashes } from '../../../files/paths';
import type { FileTree, TextFile } from '../../../files/tree';
import { glob } from '../../../files/walk';
import { parseFrontMatter } from '../../../formats/frontMatter';
import { parseBlocks, sectionsOf, withoutCode } from '../../../formats/markdown';
import { BINDING, EVERY_TASK, OCCASION } from './cues';
import { filesBelow, isMostOfTheCode, patternsOfKind } from './fileKinds';
import { leverId } from './names';
import { isGenerated } from '../../../formats/regions';
import { canExpress, entryEdits, syntaxAt, type RuleScope, type RuleSyntax } from './ruleSyntax';
import type { Source } from './sources';
import type { Wish } from './wish';

const LONG_RULE_TOKENS = 500;
const CODE_FOLDERS = ['', 'src/', 'packages/', 'apps/', 'services/'];
const PART_OF_PRODUCT = /^(front-?end|back-?end|mobile|desktop|ios|android|infra(structure)?)$/i;
const CATCH_ALL = /^[*/.]*$/;
/** Names of rules that hold for every task, whatever else they say. */
const FOR_EVERY_TASK =
  /\b(general|global|common|main|base|core|project|overview|architecture|structure|stack|context|tdd|behaviou?r|persona|(dev(elopment)?|task|agent|git) workflows?|cod(e|ing) (style|standards?|quality|conventions?|guidelines))\b|^workflows?$/i;
const ONE_TASK =
  /\b(reference|cheat ?sheet|how to|runbook|playbook|troubleshoot\w*|deploy\w*|releas(e|es|ing)|publishing|(use|apply|read)( this( \w+)?)? (when|for)|(guide(lines)?|instructions|steps) (for|to|on) (creat|add|writ|generat|sett|migrat|debugg|review)ing)\b/i;
const ORDER = /\b(always|must|never|mandatory|required?|immer|toujours|siempre|sempre)\b/i;
/** What makes an order apply to work that no scope would catch. */
const REACHES_OUT =
  /\b((every|each|any|all) (new |code )?(changes?|commits?|features?|bug ?fix(es)?|sessions?|responses?|PRs?|pull requests?)|(every|any) task|all new|before (you )?(commit|push|merg|finish)\w*|(write|add|create|include) (\w+ )?tests? (for|first|before|when)|have (\w+ )?tests)\b/i;
const STATES_SCOPE =
  /\b(appl(y|ies)|scope|(rules|conventions|guidelines|instructions) for|gilt|gelten|s.appliquen?t?|aplican?)\b|適用|适用|적용/i;
const EXCLUDES = /\b(not|never|except|outside|unless|see|run|read|nicht|außer|sauf|excepto)\b/i;
const PLACE =
  /\b(in|under|inside|within|below|to|for|matching|edit(ing)?|touch(ing)?|on|unter|dans|sous|en)( the)? `|`\s*\P{ASCII}/iu;

/** An always-on rule whose front matter may be edited. */
interface Rule extends Source {
  readonly syntax: RuleSyntax;
  readonly base: string;
  readonly stem: string;
  readonly fields: JsonObject;
}

function ruleOf(source: Source): Rule | undefined {
  const path = source.items.find(({ kind }) => kind === 'rule')?.file?.path ?? '';
  const [found, { repaired: fields, bodyStart }] = [syntaxAt(path), parseFrontMatter(source.file)];
  // A program that writes only a region further down leaves the front matter alone.
  const top = parseBlocks(source.file)?.[1]?.end ?? bodyStart + source.file.text.length;
  if (!found || !fields || isGenerated(source.file, { start: 0, end: top })) return undefined;
  return { ...source, ...found, fields, stem: toSlashes(path).replace(/^.*\/|\..*$/g, '') };
}

/** Scopes a rule that is about one kind of file or one task, and has no orders for other work. */
export function scopeLever(analysis: Analysis, source: Source): Lever | undefined {
  const rule = ruleOf(source);
  if (!rule) return undefined;
  const { file, fields, base, stem, syntax, items } = rule;
  const { tree } = analysis.place;
  const existing = (written: readonly string[]): string[] =>
    unique(written.flatMap((one) => patternOf(tree, base, one) ?? []));
  const sentences = withoutCode(file.text).split(/\n|(?<=[.!?])\s/);
  if (sentences.some((sentence) => ORDER.test(sentence) && REACHES_OUT.test(sentence))) return undefined;

  const opening = openingOf(file);
  const name = stem.replace(/[_-]+/g, ' ').replace(/^\d+ /, '');
  const description = asString(fields.description)?.trim() ?? '';
  const isGeneral = FOR_EVERY_TASK.test(name) || BINDING.test(name);
  const declared = [fields.paths, fields.globs, fields.applyTo]
    .flatMap(asStrings)
    .flatMap((list) => list.split(/,(?![^{]*\})/).map((pattern) => pattern.trim()))
    .filter(Boolean);
  if (!declared.some((pattern) => CATCH_ALL.test(pattern)) && existing(declared).length > 0) {
    const paths = declared.map((pattern) => patternOf(tree, base, pattern) ?? pattern);
    if (isGeneral || isMostOfTheCode(filesBelow(analysis)(base), paths)) return undefined;
    return leverOf(rule, { paths }, 'globs' in syntax.entriesOf({}) && fields.globs ? ['globs'] : []);
  }
  const stated = existing(opening.flatMap(pathsScopedBy));
  if (stated.length > 0) return leverOf(rule, { paths: stated });
  if (isGeneral || [description, ...opening].some((sentence) => EVERY_TASK.test(sentence))) return undefined;

  const title = sectionsOf(file).find(({ level }) => level === 1)?.title ?? '';
  const ofKind = patternsOfKind(filesBelow(analysis)(base), name, title, file.text);
  if (ofKind?.length === 0) return undefined;
  if (ofKind) return leverOf(rule, { paths: ofKind });
  const topic = name.replace(/ (rules?|guidelines|conventions|patterns)$/i, '').replaceAll(' ', '-');
  const folders = existing(CODE_FOLDERS.flatMap((parent) => [`${parent}${stem}/`, `${parent}${topic}/`]));
  if (folders.length === 1 && !isMostOfTheCode(filesBelow(analysis)(base), folders, 0.8))
    // Any other folder of the same name is only a hint.
    return { ...leverOf(rule, { paths: folders }), optional: !PART_OF_PRODUCT.test(topic) };

  const isLong = sum(items.map(({ tokens }) => tokens ?? 0)) >= LONG_RULE_TOKENS;
  const isOneTask =
    ONE_TASK.test(description) && !FOR_EVERY_TASK.test(description) && description.split(' ').length > 3;
  return isLong && isOneTask && canExpress(syntax, analysis.client.id, { trigger: description })
    ? leverOf(rule, { trigger: description }, ['description'])
    : undefined;
}

/** Scopes a whole rule as the user or their model decided. Absent where the client has no way to say it. */
export function wishedScopeLever(analysis: Analysis, source: Source, wish: Wish): Lever | undefined {
  const rule = ruleOf(source);
  if (!rule || wish.stays) return undefined;
  const paths = wish.paths?.flatMap((one) => patternOf(analysis.place.tree, rule.base, one) ?? []);
  const scope = { paths, trigger: wish.trigger };
  return canExpress(rule.syntax, analysis.client.id, scope) ? leverOf(rule, scope) : undefined;
}

/** The entries under the keys in `asWritten` already say what the scope does. */
function leverOf({ file, name, syntax }: Rule, scope: RuleScope, asWritten: readonly string[] = []): Lever {
  const paths = listOf(scope.paths ?? []);
  const entries = Object.entries(syntax.entriesOf(scope)).filter(([key]) => !asWritten.includes(key));
  return {
    id: leverId('scope', name),
    title: paths ? `Scope ${name} to ${paths}` : `Load ${name} when its description fits the task`,
    givesUp: paths
      ? `The agent sees the rule only once it works on a file that matches ${paths}.`
      : 'The agent sees only the description, and has to ask for the rule.',
    edits: entryEdits(file, Object.fromEntries(entries)),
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
