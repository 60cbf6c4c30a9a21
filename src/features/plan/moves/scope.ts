import { join } from 'node:path';
import { parse } from 'yaml';
import type { Analysis } from '../../../analysis/analysis';
import { unique } from '../../../base/collections';
import { asObject, asString } from '../../../base/values';
import { listOf } from '../../../base/wording';
import type { Client, Lever, RuleScope, RuleSyntax } from '../../../clients/client';
import { CLIENTS } from '../../../clients/registry';
import { toSlashes } from '../../../files/paths';
import type { FileTree, TextFile } from '../../../files/tree';
import { glob } from '../../../files/walk';
import type { Edit } from '../../../formats/edits';
import { declaredGlobs, frontMatterBlock, parseFrontMatter } from '../../../formats/frontMatter';
import { blocksOf } from '../../../formats/markdown';
import { isGenerated } from '../../../formats/regions';
import { difference } from '../../../formats/text';
import { leverId } from './names';
import type { Source } from './sources';
import type { Wish } from './wish';

const CATCH_ALL = /^[*/.]*$/;
/** A whole sentence that says nothing but where the rule applies. */
const STATED =
  /^(?:th(?:is|ese)(?: \w+)? )?appl(?:y|ies)(?: (?:only|to|when|you|edit|editing|an?|any|all|files?|in|under))+ ((?:`[^`\s]+`(?:,? and |,? or |, )?)+)\.(?:\s|$)/i;

/** Scopes an always-on rule as the wish says, or else as the rule itself declares. Absent where the client cannot say it. */
export function scopeLever({ place, client }: Analysis, { file, name, items }: Source, wish?: Wish): Lever | undefined {
  const found = syntaxAt(items.find(({ kind }) => kind === 'rule')?.file?.path ?? '');
  // A scope would take the lines that must stay along with the rest.
  if (!found || wish?.stays || wish?.keep?.length) return undefined;
  const [{ repaired: fields }, blocks] = [parseFrontMatter(file), blocksOf(file)];
  // A program that writes only a region further down leaves the front matter alone.
  if (!fields || isGenerated(file, { start: 0, end: blocks[1]?.end ?? file.text.length })) return undefined;
  const { syntax, base } = found;
  const existing = (written: readonly string[]): string[] =>
    unique(written.flatMap((one) => patternOf(place.tree, base, one) ?? []));
  /** The entry under `asWritten` already says what the scope does. */
  const leverOf = (scope: RuleScope, asWritten?: string, optional?: boolean): Lever | undefined => {
    if (!canExpress(syntax, client, scope)) return undefined;
    const paths = listOf(scope.paths ?? []);
    const entries = Object.entries(syntax.entriesOf(scope)).filter(([key]) => key !== asWritten);
    return {
      id: leverId('scope', name),
      kind: 'scope',
      subject: name,
      title: paths ? `Scope ${name} to ${paths}` : `Load ${name} when its description fits the task`,
      givesUp: paths
        ? `The agent sees the rule only once it works on a file that matches ${paths}.`
        : 'The agent sees only the description, and has to ask for the rule.',
      edits: entryEdits(file, Object.fromEntries(entries)),
      optional,
    };
  };
  if (wish?.paths) return leverOf({ paths: existing(wish.paths), trigger: wish.trigger });

  const declared = declaredGlobs(file);
  if (!declared.some((pattern) => CATCH_ALL.test(pattern)) && existing(declared).length > 0) {
    const paths = declared.map((pattern) => patternOf(place.tree, base, pattern) ?? pattern);
    return leverOf({ paths }, fields.globs ? 'globs' : undefined);
  }
  if (wish) return leverOf({ trigger: wish.trigger });
  const opening = blocks.slice(0, 2).find(({ kind }) => kind !== 'heading');
  const stated =
    STATED.exec(opening?.kind === 'paragraph' ? opening.words : '')?.[1]?.match(/(?<=`)[^`\s]+(?=`)/g) ?? [];
  if (stated.length > 0 && existing(stated).length === stated.length) return leverOf({ paths: existing(stated) });
  return leverOf({ trigger: asString(fields.description)?.trim() }, 'description', true);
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

/** The syntax of the rule at `path`, and the folder that its patterns start from. */
function syntaxAt(path: string): { syntax: RuleSyntax; base: string } | undefined {
  const positionOf = ({ folder }: RuleSyntax): number => toSlashes(path).lastIndexOf(`/${folder}/`);
  const syntax = CLIENTS.flatMap(({ ruleSyntax }) => ruleSyntax ?? []).find((one) => positionOf(one) >= 0);
  return syntax && { syntax, base: path.slice(0, positionOf(syntax)) };
}

function canExpress({ folder }: RuleSyntax, { ruleSyntax: own }: Client, scope: RuleScope): boolean {
  return Boolean(scope.paths?.length || (scope.trigger && own?.folder === folder && own.picksByDescription));
}

/** Where a new rule goes, and what it opens with. Absent where the client has no such rules. */
export function newScopedRule(client: Client, scope: RuleScope): (RuleSyntax & { frontMatter: string }) | undefined {
  const syntax = client.ruleSyntax;
  if (!syntax || !canExpress(syntax, client, scope)) return undefined;
  return { ...syntax, frontMatter: `---\n${Object.values(syntax.entriesOf(scope)).join('')}---\n\n` };
}

/** Writes the entries into the front matter, and leaves its other lines as they are. */
function entryEdits({ path, text }: TextFile, entries: Readonly<Record<string, string>>): Edit[] {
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
