import { basename, dirname } from 'node:path';
import picomatch from 'picomatch';
import type { Analysis } from '../../analysis/analysis';
import { groupBy, unique, uniqueBy } from '../../base/collections';
import { labelsOf, listOf, plural, shortened } from '../../base/wording';
import { limitedMatcher } from '../../files/matcher';
import { isInside, relativeSlashed } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import { declaredGlobs } from '../../formats/frontMatter';
import { generatedNote, generatorOf } from '../../formats/generators';
import { isStatedGenerated } from '../../formats/regions';
import { locate, startOfFile } from '../../formats/text';
import { twinsOf, type Outcome } from './fates';
import { DOCUMENT, passagesOf, type Passage } from './passages';
import { isOffered, sentPassages } from './reach';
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
  const left = (path: string, key: string): boolean =>
    holds(repository.earlier(path), key) && !holds(repository.now(path), key);
  const marked = outcomes
    .map(({ old }) => old)
    .filter((old) => isStatedGenerated(old.file, old) && left(old.file.path, old.key));
  return changed.flatMap((path) => {
    const remark = (message: string): Remark => ({ kind: 'generated', message, source: startOfFile(path) });
    const generator = generatorOf(repository.before, path);
    if (generator && !changed.some((other) => isInside(generator.inputs, other)))
      return remark(generatedNote(generator, path, setup.nameOf));
    const key = marked.find(({ file }) => file.path === path)?.key;
    if (!key || changed.some((other) => other !== path && DOCUMENT.test(other) && left(other, key))) return [];
    return remark(`${setup.nameOf(path)} says that a program writes the edited text, so its next run undoes the edit.`);
  });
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
      const what =
        from === into
          ? `Git no longer shares ${from}`
          : `Text of ${from} is now only in a file that git does not share`;
      return remark('left-git', `${what}.`, to);
    });
  const personal = unique(sides.flatMap(({ before }) => sentPassages(before).map(({ file }) => file))).filter(
    ({ path }) => !wasShared(path),
  );
  const secrets = new Set(personal.flatMap(passagesOf).map(({ key }) => key));
  const entered = [...(secrets.size > 0 ? repository.changed : [])].flatMap((path) => {
    const file = repository.now(path);
    const isCopied = ({ key }: Passage): boolean =>
      key.length >= PRIVATE_LENGTH && secrets.has(key) && !(wasShared(path) && holds(repository.earlier(path), key));
    const copy = file && sharing.isShared(path) && passagesOf(file).find(isCopied);
    if (!copy) return [];
    return remark('entered-git', `${setup.nameOf(path)} now has text of a file that git did not share.`, copy);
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
    if (rows.some(isOffered) || (!given.has(path) && !rows.some(({ load }) => load === 'never'))) return [];
    const why =
      rows[0]?.reason ?? `It is not in a place that ${labelsOf(sides.map(({ after }) => after.client))} would read.`;
    const message = `No agent offers ${repository.nameOf(path)} to its model. ${why}`;
    return { kind: 'not-listed', message, source: startOfFile(path) };
  });
}

/** New globs that match nothing, and the files that a changed scope gained and lost. */
export function scopeChanges(repository: Repository, path: string): Remark[] {
  if (!repository.host || !SKILL_OR_RULE.test(path)) return [];
  const globsOf = (file?: TextFile): string[] => (file ? declaredGlobs(file).filter((glob) => glob[0] !== '!') : []);
  const [had, has] = [globsOf(repository.earlier(path)), globsOf(repository.now(path))];
  if (had.join() === has.join() || has.length === 0) return [];
  const base = /^(.*)[\\/]\.\w+[\\/]/.exec(path)?.[1] ?? dirname(path);
  const names = repository.files().flatMap((one) => (isInside(base, one) ? relativeSlashed(base, one) : []));
  const [was, is] = [new Set(names.filter(matcherOf(had))), new Set(names.filter(matcherOf(has)))];
  const differences = { gains: [...is].filter((one) => !was.has(one)), loses: [...was].filter((one) => !is.has(one)) };
  const moves = Object.entries(differences)
    .filter(([, files]) => files.length > 0)
    .map(([verb, files]) => `${had.length > 0 ? verb : 'covers'} ${plural(files.length, 'file')} (${listOf(files)})`);
  const remark = (kind: string, message: string): Remark => ({ kind, message, source: startOfFile(path) });
  const empty = has.filter((glob) => !had.includes(glob) && !names.some(matcherOf([glob])));
  return [
    ...empty.map((glob) => remark('empty-glob', `The glob ${glob} matches no file.`)),
    ...(moves.length > 0 ? [remark('glob', `The scope of ${basename(path)} ${moves.join(', and ')}.`)] : []),
  ];
}

/** As in an ignore file, a bare name matches at any depth, and a folder matches what is in it. */
function matcherOf(globs: readonly string[]): (name: string) => boolean {
  const forms = globs.flatMap((glob) => {
    const rooted = /\/./.test(glob) ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    return glob.includes('*') ? rooted : [rooted, `${rooted.replace(/\/$/, '')}/**`];
  });
  const compile = (): picomatch.Matcher => picomatch(forms, { dot: true });
  return limitedMatcher(forms, compile, () => undefined);
}
