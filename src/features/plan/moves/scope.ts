import { join } from 'node:path';
import type { Analysis } from '../../../analysis/analysis';
import { unique } from '../../../base/collections';
import { asString } from '../../../base/values';
import { listOf } from '../../../base/wording';
import type { Lever, RuleScope } from '../../../clients/client';
import type { FileTree } from '../../../files/tree';
import { glob } from '../../../files/walk';
import { declaredGlobs, parseFrontMatter } from '../../../formats/frontMatter';
import { blocksOf } from '../../../formats/markdown';
import { isGenerated } from '../../../formats/regions';
import { leverId } from './names';
import { canExpress, entryEdits, syntaxAt } from './ruleSyntax';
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
