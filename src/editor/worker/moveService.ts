import { basename, dirname } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { InputError, messageOf } from '../../base/errors';
import type { Lever } from '../../clients/client';
import { preloadedSources, sourceAt } from '../../features/plan/moves/sources';
import { checked, headingLevers, type Wording } from '../../features/plan/named';
import { priceFixes, type PricedFix } from '../../features/plan/prices';
import { offlineAnalysis } from '../../features/trial';
import { plainText, sectionsOf } from '../../formats/markdown';
import { locate } from '../../formats/text';
import type { Latest } from './protocol';

export interface Heading {
  readonly path: string;
  /** Counted from 1. */
  readonly line: number;
}

type Words = Required<Wording>;

/** One way to move a section, with the words that are proposed for it. */
export interface Way extends Heading, Words {
  readonly subject: string;
  readonly folder: string;
  /** With its price. */
  readonly title: string;
  readonly isSkill: boolean;
}

/** The sections of the cursor's file and of the files that are sent on every turn. The one at the cursor is first. */
export function sections({ analysis }: Latest, cursor?: Heading): { title: string; file: string; heading: Heading }[] {
  const open = cursor && sourceAt(analysis, cursor.path);
  const sources = uniqueBy([...(open ? [open] : []), ...preloadedSources(analysis)], ({ file }) => file.path);
  const all = sources.flatMap(({ file, name }) =>
    sectionsOf(file).map((section) => ({
      title: plainText(section.title),
      file: name,
      heading: { path: file.path, line: locate(file, section).line },
    })),
  );
  const here = all.findLast(({ heading }) => cursor && heading.path === open?.file.path && heading.line <= cursor.line);
  return here ? [here, ...all.filter((section) => section !== here)] : all;
}

export async function ways(latest: Latest, { path, line }: Heading): Promise<Way[]> {
  const ways: Way[] = [];
  for (const lever of await leversAt(latest, { path, line })) {
    const way = { path, line, ...targetOf(lever), title: lever.title, trigger: lever.trigger ?? '' };
    const fix = await priced(latest, way, way);
    if (fix) ways.push({ ...way, title: fix.title });
  }
  return ways;
}

/** Why the words cannot be used, by the command line's rules. */
export async function problem(latest: Latest, way: Way, { name, trigger }: Wording): Promise<string | undefined> {
  if (name === way.name) return undefined;
  try {
    checked(latest.analysis.client, { name, trigger });
  } catch (error) {
    return `${messageOf(error).replace(/^./, (first) => first.toUpperCase())}.`;
  }
  return name === undefined || (await leverOf(latest, way, { name, trigger: way.trigger }))
    ? undefined
    : `"${name}" is taken, or cannot be used here.`;
}

export async function move(latest: Latest, way: Way, words: Words): Promise<PricedFix> {
  const fix = await priced(latest, way, words);
  if (!fix) throw new InputError(`${way.path}: the section can no longer be moved this way, so nothing was changed`);
  return fix;
}

async function priced(latest: Latest, way: Way, words: Words): Promise<PricedFix | undefined> {
  const lever = await leverOf(latest, way, words);
  return lever && (await priceFixes(latest.session, latest.analysis, [lever]))[0];
}

/** The subject is compared, so that a heading which has left its line is not mistaken for another. */
async function leverOf(latest: Latest, way: Way, { name, trigger }: Words): Promise<Lever | undefined> {
  const levers = await leversAt(latest, way, {
    name: name === way.name ? undefined : name,
    // A skill has the proposed sentence as its description already, and its pointer can stay short.
    trigger: way.isSkill && trigger === way.trigger ? undefined : trigger,
  });
  return levers.find((lever) => {
    const target = targetOf(lever);
    return target.subject === way.subject && target.folder === way.folder && target.name === name;
  });
}

async function leversAt({ session, analysis }: Latest, { path, line }: Heading, words?: Wording): Promise<Lever[]> {
  const base = await offlineAnalysis(session, analysis);
  return headingLevers(session, base, base.place.tree.realPath(path), line, words);
}

function targetOf({ id, edits }: Lever): Pick<Way, 'subject' | 'folder' | 'name' | 'isSkill'> {
  const created = edits.find(({ type }) => type === 'create')?.path ?? '';
  const isSkill = basename(created) === 'SKILL.md';
  const path = isSkill ? dirname(created) : created;
  return { subject: id.replace(/^\w+:/, ''), folder: dirname(path), name: basename(path).replace(/\..*/, ''), isSkill };
}
