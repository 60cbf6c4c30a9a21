import * as v from 'valibot';
import type { Analysis } from '../../../analysis/analysis';
import { unique } from '../../../base/collections';
import { listOf } from '../../../base/wording';
import { glob } from '../../../files/walk';
import { quoted, type PartVerdicts } from '../../opinions/questionnaire';
import { judgeSchema } from '../../opinions/store';
import { blocksIn } from '../moves/sections';
import { emphaticLines } from './emphasis';
import { flattened, ownLines, type Topic } from './topics';
import type { Part } from './parts';
import { globSchema, nameSchema, triggerSchema, type Move, type Store } from './store';

const MOST_GLOBS = 12;

const linesSchema = v.nullish(v.array(v.number()), []);
const proposalSchema = v.object({
  sections: v.array(v.string()),
  name: v.nullish(v.string()),
  trigger: v.nullish(v.string()),
  reference: v.nullish(v.boolean()),
  paths: v.nullish(v.array(v.string()), []),
  keep: linesSchema,
  local: linesSchema,
  until: v.nullish(v.record(v.string(), v.string()), {}),
});
export const answerSchema = v.object({ model: v.nullish(judgeSchema), moves: v.array(proposalSchema) });

type Proposal = v.InferOutput<typeof proposalSchema>;
type Run = [Topic, ...Topic[]];

interface Verdicts extends Omit<Store, 'version'>, PartVerdicts {
  readonly judged: readonly Topic[];
}

/** What is not moved stays. The sections of a move that is of no use stay open. */
export function verdictsOf(
  analysis: Analysis,
  part: Part,
  proposals: readonly Proposal[],
  judge: string,
): Verdicts | string {
  const moves: Move[] = [];
  const notes: string[] = [];
  const [moved, refused] = [new Set<Topic>(), new Set<Topic>()];
  for (const proposal of proposals) {
    const unknown = proposal.sections.filter((id) => !part.topics.has(id));
    if (unknown.length > 0) notes.push(`ignored sections that the questions do not have: ${quoted(unknown)}`);
    const runs = runsOf(
      [...part.topics].flatMap(([id, topic]) =>
        proposal.sections.includes(id) ? (fileOfTitle(part, topic) ?? topic) : [],
      ),
    );
    if (!runs[0]) continue;
    const { subject } = runs[0][0];
    const note = (text: string): void => void notes.push(`${subject}: ${text}`);
    const trigger = v.safeParse(triggerSchema, proposal.trigger);
    const name = v.is(nameSchema, proposal.name) ? proposal.name : undefined;
    if (proposal.name && !name) note(`ignored the name ${quoted([proposal.name])}`);
    const paths = usableGlobs(analysis, proposal.paths, note);
    const lines = new Set(flattened(runs.flat()).flatMap((topic) => ownLines(topic).map(([number]) => number)));
    const outside = proposal.keep.filter((line) => !lines.has(line));
    if (outside.length > 0) note(`ignored lines to keep that it does not have: ${listOf(outside.map(String))}`);
    for (const run of runs) {
      const topics = flattened(run);
      const obstacle = topics.some((topic) => moved.has(topic))
        ? 'it overlaps another move'
        : topics.some((topic) => !part.asked.has(topic)) && 'some of it was not asked about';
      if (obstacle || !trigger.success) {
        note(`dropped the move, since ${obstacle || 'its trigger is not one short, plain sentence'}`);
        if (!obstacle) for (const topic of topics) refused.add(topic);
        continue;
      }
      for (const topic of topics) moved.add(topic);
      moves.push({
        subject: run[0].subject,
        name,
        trigger: trigger.output,
        reference: proposal.reference || undefined,
        paths,
        sections: run.map((topic) => ({
          key: topic.key,
          keep: keptLines(topic, proposal),
          openings: openingsIn(topic, proposal),
        })),
        judge,
      });
    }
  }
  if (proposals.length > 0 && moves.length === 0) return `has no usable move (${notes[0] ?? 'none names a section'})`;
  const judged = [...part.asked].filter((topic) => moved.has(topic) || !refused.has(topic));
  const stays = judged
    .filter((topic) => !moved.has(topic))
    .map(({ subject, ownKey: key }) => ({ subject, key, judge }));
  return { judged, found: moves, moves, stays, notes };
}

/** A new verdict replaces the earlier ones on the same text. Expired ones stay, since another branch may need them. */
export function withVerdicts(store: Store, { judged, moves, stays }: Verdicts): Store {
  const keys = new Set(judged.flatMap(({ key, ownKey }) => [key, ownKey]));
  return {
    version: 1,
    moves: [...store.moves.filter(({ sections }) => !sections.some(({ key }) => keys.has(key))), ...moves],
    stays: [...store.stays.filter(({ key }) => !keys.has(key)), ...stays],
  };
}

/** A heading over all of a file's text stands for the file, which may then be scoped where it is. */
function fileOfTitle({ asked }: Part, topic: Topic): Topic | undefined {
  return [...asked].find(
    ({ level, children, source, own }) =>
      level === 0 && children.length === 1 && children[0] === topic && blocksIn(source.file, own).length === 0,
  );
}

/** Only neighbours of one level can move together. A subsection goes with its parent, named or not. */
function runsOf(topics: readonly Topic[]): Run[] {
  const runs: Run[] = [];
  for (const topic of topics) {
    const last = runs.at(-1)?.at(-1);
    const end = last?.source === topic.source ? last.end : -1;
    if (topic.start === end && topic.level === last?.level) runs.at(-1)?.push(topic);
    else if (topic.start >= end) runs.push([topic]);
  }
  return runs;
}

/** An emphatic order stays unless the model has said that it holds only for the moved task. */
function keptLines(section: Topic, { keep, local, until }: Proposal): number[] {
  return flattened([section]).flatMap((topic) => {
    const forgotten = emphaticLines(topic).filter((line) => !local.includes(line));
    return ownLines(topic).flatMap(([line]) =>
      keep.includes(line) || line in until || forgotten.includes(line) ? line - section.line : [],
    );
  });
}

/** Words that are not on the line, or that end inside bold text or code, leave the rule whole. */
function openingsIn(section: Topic, { until }: Proposal): [number, number][] | undefined {
  const lines = flattened([section]).flatMap(ownLines);
  const openings = lines.flatMap(([line, text]): [number, number][] => {
    const words = until[line]?.trim();
    const at = words ? text.indexOf(words) : -1;
    if (!words || at < 0) return [];
    const end = at + words.length;
    const length = end + (/^[*_`.。)]*/.exec(text.slice(end))?.[0].length ?? 0);
    const isClosed = ['**', '`'].every((mark) => text.slice(0, length).split(mark).length % 2 === 1);
    return isClosed ? [[line - section.line, length]] : [];
  });
  return openings.length > 0 ? openings : undefined;
}

function usableGlobs(
  { place }: Analysis,
  written: readonly string[],
  note: (text: string) => void,
): string[] | undefined {
  // With only some of its globs, a rule would be missing where it is needed.
  if (written.length > MOST_GLOBS || !written.every((pattern) => v.is(globSchema, pattern))) {
    note(`ignored the paths, which are not a few plain globs inside the project: ${quoted(written)}`);
    return undefined;
  }
  const empty = written.filter((pattern) => glob(place.tree, place.cwd, pattern).files.length === 0);
  if (empty.length > 0) note(`ignored paths that match no file: ${quoted(empty)}`);
  const matching = unique(written).filter((pattern) => !empty.includes(pattern));
  return matching.length > 0 ? matching : undefined;
}
