import type { Analysis } from '../../../analysis/analysis';
import { groupBy } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { listOf } from '../../../base/wording';
import type { Lever } from '../../../clients/client';
import type { Wish } from '../moves/wish';
import { flattened, preloadedTopics, type Topic } from './topics';
import { PLAN_OPINIONS, type Move, type Store } from './store';

/** The stored verdicts that hold for the text as it is now. */
interface Verdicts {
  readonly moves: readonly { readonly move: Move; readonly run: readonly [Topic, ...Topic[]] }[];
  readonly stays: readonly Topic[];
  readonly open: readonly Topic[];
}

export function verdictsOn(files: readonly Topic[], store: Store): Verdicts {
  const byFirstKey = groupBy(store.moves, ({ sections }) => sections[0]?.key);
  const staying = new Set(store.stays.map(({ key }) => key));
  const moves: Verdicts['moves'][number][] = [];
  const [stays, open]: [Topic[], Topic[]] = [[], []];
  const visit = (siblings: readonly Topic[]): void => {
    let next = 0;
    for (const [index, topic] of siblings.entries()) {
      if (index < next) continue;
      // A file with one top heading has the same text as that section.
      const move = byFirstKey
        .get(topic.key)
        ?.find(
          ({ subject, sections }) =>
            subject.includes('#') === topic.subject.includes('#') &&
            sections.every(({ key }, place) => siblings[index + place]?.key === key),
        );
      if (move) {
        next = index + move.sections.length;
        moves.push({ move, run: [topic, ...siblings.slice(index + 1, next)] });
        continue;
      }
      if (!topic.isFixed) (staying.has(topic.ownKey) ? stays : open).push(topic);
      visit(topic.children);
    }
  };
  visit(files);
  return { moves: moves.filter(({ run }) => !flattened(run).some(({ isFixed }) => isFixed)), stays, open };
}

export interface PlanOpinion {
  readonly wishes: readonly Wish[];
  /** What became of the answers that none of these levers carries out. */
  readonly notesOn: (levers: readonly Lever[]) => string[];
  /** The lever, saying which model judged it if one did. */
  readonly signed: (lever: Lever) => Lever;
}

/** A store that cannot be read gives a note, and leaves the plan as it is offline. */
export function storedOpinion(analysis: Analysis): PlanOpinion {
  const store = PLAN_OPINIONS.tryRead(analysis.place.tree, analysis.project);
  if (!store || store instanceof InputError) {
    const notes = store ? [`This is the offline plan, since the second opinion cannot be read: ${store.message}.`] : [];
    return { wishes: [], notesOn: () => notes, signed: (lever) => lever };
  }
  const { moves, stays } = verdictsOn(preloadedTopics(analysis), store);
  const moveOf = ({ kind, subject, optional }: Lever): Verdicts['moves'][number] | undefined =>
    moves.find(({ run }) => !optional && ['move', 'scope'].includes(kind) && run[0].subject === subject);
  return {
    wishes: [...moves.map(wishOf), ...stays.map(({ subject }) => ({ subject, stays: true }))],
    notesOn(levers): string[] {
      const done = new Set(levers.map(moveOf));
      const stuck = moves.filter((move) => !done.has(move)).map(({ run }) => run[0].subject);
      const reason = 'the text is partly repeated or cannot be cut out whole, or no folder can take it';
      return stuck.length > 0 ? [`The second opinion would also move ${listOf(stuck)}, but ${reason}.`] : [];
    },
    signed(lever): Lever {
      const judge = moveOf(lever)?.move.judge;
      return judge ? { ...lever, givesUp: `${lever.givesUp} Judged by ${judge}.` } : lever;
    },
  };
}

function wishOf({ move: { name, trigger, reference, paths, sections }, run }: Verdicts['moves'][number]): Wish {
  return {
    subject: run[0].subject,
    with: run.slice(1).map(({ subject }) => subject),
    isReference: reference,
    name,
    trigger,
    paths,
    keep: run.flatMap(({ line }, place) => sections[place]?.keep.map((offset) => line + offset) ?? []),
    openings: run.flatMap(
      ({ line }, place) => sections[place]?.openings?.map(([offset, length]) => [line + offset, length] as const) ?? [],
    ),
  };
}
