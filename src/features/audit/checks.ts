import { basename, dirname } from 'node:path';
import picomatch from 'picomatch';
import type { Analysis } from '../../analysis/analysis';
import { groupBy, unique, uniqueBy } from '../../base/collections';
import { listOf, plural, shortened } from '../../base/wording';
import { limitedMatcher } from '../../files/matcher';
import { isInside, relativeSlashed } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { declaredGlobs } from '../../formats/frontMatter';
import { generatedNote, generatorOf } from '../../formats/generators';
import { isStatedGenerated } from '../../formats/regions';
import { locate, startOfFile } from '../../formats/text';
import { twinsOf, type Outcome } from './fates';
import { DOCUMENT, passagesOf, type Passage } from './passages';
import { sentPassages } from './reach';
import type { Remark } from './references';
import type { Repository } from './repository';

/** One agent on both sides of the change. */
export interface Sides {
  readonly before: Analysis;
  readonly after: Analysis;
}

const SKILL_OR_RULE = /[\\/]SKILL\.md$|[\\/]\.\w+[\\/](rules|instructions)[\\/].*\.mdc?$/;
/** Shorter text is the same in two files by chance. */
const PRIVATE_LENGTH = 40;

/** An edit that the generator's next run undoes. Where its source changed too, the generator has been run. */
export function generatedEdits(repository: Repository, { setup }: Analysis, outcomes: readonly Outcome[]): Remark[] {
  const changed = [...repository.changed];
  const named = changed.flatMap((path) => {
    const generator = generatorOf(repository.before, path);
    if (!generator || changed.some((other) => isInside(generator.inputs, other))) return [];
    return { kind: 'generated', message: generatedNote(generator, path, setup.nameOf), source: startOfFile(path) };
  });
  const leftElsewhere = ({ file, key }: Passage): boolean =>
    changed.some(
      (path) =>
        path !== file.path &&
        DOCUMENT.test(path) &&
        holds(repository.earlier(path), key) &&
        !holds(repository.now(path), key),
    );
  const marked = outcomes
    .map(({ old }) => old)
    .filter((old) => isStatedGenerated(old.file, old) && !holds(repository.now(old.file.path), old.key));
  const stated = uniqueBy(marked, ({ file }) => file.path)
    .filter((old) => !leftElsewhere(old))
    .map(({ file: { path } }) => {
      const message = `${setup.nameOf(path)} says that a program writes the edited text, so its next run undoes the edit.`;
      return { kind: 'generated', message, source: startOfFile(path) };
    });
  return uniqueBy([...named, ...stated], ({ source }) => source.path);
}

function holds(file: TextFile | undefined, key: string): boolean {
  return file !== undefined && passagesOf(file).some((passage) => passage.key === key);
}

/** Text that teammates no longer get, and personal text that they now would. */
export function crossings(repository: Repository, sides: readonly Sides[], outcomes: readonly Outcome[]): Remark[] {
  const { sharing, setup } = (sides[0] as Sides).after;
  const remark = (kind: string, message: string, { file, start }: Passage): Remark => ({
    kind,
    message,
    source: locate(file, { start, end: start }),
  });
  const wasShared = (path: string): boolean => sharing.isShared(path) || repository.wasTracked(path);
  const kept = sides
    .flatMap(({ after }) => sentPassages(after))
    .filter(({ file }) => repository.changed.has(file.path));
  const places = [
    ...outcomes.flatMap(({ old, to }) => (to ? { old, to } : [])),
    ...kept.map((to) => ({ old: to, to })),
  ];
  sharing.sharedAmong(unique(places.map(({ to }) => to.file.path)));
  const left = uniqueBy(places, ({ old, to }) => `${old.file.path} ${to.file.path}`)
    .filter(({ old, to }) => !sharing.isShared(to.file.path) && wasShared(old.file.path))
    .map(({ old, to }) => {
      const [from, into] = [old, to].map(({ file }) => setup.nameOf(file.path));
      return remark(
        'left-git',
        `${from === into ? `Git no longer shares ${from}` : `Text of ${from} is now only in a file that git does not share`}.`,
        to,
      );
    });
  const personal = uniqueBy(
    sides.flatMap(({ before }) => sentPassages(before)),
    ({ file }) => file.path,
  ).filter(({ file }) => !wasShared(file.path));
  const secrets = new Map(personal.flatMap(({ file }) => passagesOf(file)).map((one) => [one.key, one.file.path]));
  const entered = [...(secrets.size > 0 ? repository.changed : [])].flatMap((path) => {
    const file = repository.now(path);
    const isCopied = ({ key }: Passage): boolean =>
      key.length >= PRIVATE_LENGTH && secrets.has(key) && !(wasShared(path) && holds(repository.earlier(path), key));
    const copy = file && sharing.isShared(path) && passagesOf(file).find(isCopied);
    return copy
      ? remark('entered-git', `${setup.nameOf(path)} now has text of a file that git did not share.`, copy)
      : [];
  });
  return [...left, ...entered];
}

/** The same words under another heading, lead-in or table header may be another instruction. */
export function newContexts({ before, after }: Sides): Remark[] {
  const contextOf = ({ piece }: Passage): string => `"${shortened(piece.parent?.words ?? 'no heading', 60)}"`;
  const moved = [...twinsOf(before, after)].filter(([old, now]) => contextOf(old) !== contextOf(now));
  return [...groupBy(moved, ([old, now]) => `${contextOf(old)} and is now under ${contextOf(now)}`)].map(
    ([change, all]) => {
      const message = `Text of ${plural(all.length, 'passage')} stood under ${change}.`;
      return { kind: 'context', message, source: locate(all[0][1].file, all[0][1]) };
    },
  );
}

/** The findings of these rules that the change brought. */
export function newFindings({ before, after }: Sides, kind: string, rules: readonly string[]): Remark[] {
  const keyOf = ({ rule, subjects }: Analysis['setup']['findings'][number]): string => `${rule} ${subjects.join()}`;
  const known = new Set(before.setup.findings.map(keyOf));
  return after.setup.findings
    .filter((finding) => rules.includes(finding.rule) && !known.has(keyOf(finding)))
    .map(({ message, source }) => ({ kind, message, source }));
}

/** A new skill or rule that no agent offers to its model. One that its author keeps for manual use is left alone. */
export function unlisted(repository: Repository, sides: readonly Sides[], outcomes: readonly Outcome[]): Remark[] {
  const given = new Set(outcomes.map(({ to }) => to?.file.path));
  const added = [...repository.changed].filter((path) => SKILL_OR_RULE.test(path) && !repository.before.kind(path));
  return added.flatMap((path) => {
    const rows = sides.flatMap(({ after }) =>
      after.items.filter(({ source }) => source && repository.after.realPath(source.path) === path),
    );
    const isOffered = rows.some(
      ({ load, tokens, choice }) => load === 'conditional' || (load !== 'never' && (choice ?? tokens)),
    );
    if (isOffered || (!given.has(path) && !rows.some(({ load }) => load === 'never'))) return [];
    const agents = listOf(
      sides.map(({ after }) => after.client.label),
      Infinity,
    );
    const why = rows[0]?.reason ?? `It is not in a place that ${agents} would read.`;
    return {
      kind: 'not-listed',
      message: `No agent offers ${relativeSlashed(repository.root, path)} to its model. ${why}`,
      source: startOfFile(path),
    };
  });
}

/** New globs that match nothing, and the files that a changed scope gained and lost. */
export function scopeChanges(repository: Repository): { problems: Remark[]; notes: Remark[] } {
  const [problems, notes]: [Remark[], Remark[]] = [[], []];
  for (const path of repository.host ? repository.changed : []) {
    const file = SKILL_OR_RULE.test(path) ? repository.now(path) : undefined;
    const [had = [], has = []] = [file && repository.earlier(path), file].map((one) =>
      one ? declaredGlobs(one).filter((glob) => glob[0] !== '!') : [],
    );
    if (!file || had.join() === has.join() || has.length === 0) continue;
    const base = /^(.*)[\\/]\.\w+[\\/]/.exec(path)?.[1] ?? dirname(path);
    const names = repository.files().flatMap((one) => (isInside(base, one) ? relativeSlashed(base, one) : []));
    const matching = (globs: readonly string[]): string[] => {
      // As in an ignore file, a bare name matches at any depth, and a folder matches what is in it.
      const forms = globs.flatMap((glob) => {
        const rooted = /\/./.test(glob) ? glob.replace(/^\.?\//, '') : `**/${glob}`;
        return [rooted, ...(glob.includes('*') ? [] : [`${rooted.replace(/\/$/, '')}/**`])];
      });
      return names.filter(
        limitedMatcher(
          forms,
          () => picomatch(forms, { dot: true }),
          () => undefined,
        ),
      );
    };
    const source = locate(file, { start: 0, end: 0 });
    for (const glob of has.filter((one) => !had.includes(one) && matching([one]).length === 0))
      problems.push({ kind: 'empty-glob', message: `The glob ${glob} matches no file.`, source });
    const [was, is] = [new Set(matching(had)), new Set(matching(has))];
    const moves = Object.entries({
      gains: [...is].filter((one) => !was.has(one)),
      loses: [...was].filter((one) => !is.has(one)),
    })
      .filter(([, files]) => files.length > 0)
      .map(([verb, files]) => `${had.length > 0 ? verb : 'covers'} ${plural(files.length, 'file')} (${listOf(files)})`);
    if (moves.length > 0)
      notes.push({ kind: 'glob', message: `The scope of ${basename(path)} ${moves.join(', and ')}.`, source });
  }
  return { problems, notes };
}
