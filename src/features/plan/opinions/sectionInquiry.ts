import type { Analysis } from '../../../analysis/analysis';
import type { Session } from '../../../analysis/session';
import { unique } from '../../../base/collections';
import { plural } from '../../../base/wording';
import { readReply, type Inquiry, type Stored } from '../../opinions/inquiry';
import { offlineAnalysis, unlessRefused } from '../../trial';
import { planOf } from '../plan';
import { trySteps } from '../steps';
import { answerSchema, verdictsOf, withVerdicts } from './answers';
import { flattened, outlineOf, type Topic } from './outline';
import { openParts, partsOf, type Part } from './parts';
import { questionsText } from './questions';
import { PLAN_OPINIONS } from './store';
import { verdictsOn } from './wishes';

const MOST_NOTES = 12;

/**
 * Asks which sections every task needs. Files that stay out of commits are neither sent nor named in the store.
 * With `again`, it also asks about those that have a verdict, which holds until a new one replaces it.
 */
export function sectionInquiry(session: Session, analysis: Analysis, mostCharacters?: number, again = false): Inquiry {
  const files = outlineOf(analysis).filter(({ source }) => analysis.sharing.isShared(source.file.path));
  const parts = partsOf(files, mostCharacters);
  const doubted = new Set(again ? flattened(files) : []);
  const open = (): Part[] => openParts(parts, [...doubted, ...verdictsOn(files, PLAN_OPINIONS.current(analysis)).open]);
  return {
    terms: { command: 'plan', judged: 'section', found: 'move', file: PLAN_OPINIONS.name },
    open: () => open().flatMap(({ asked }) => [...asked]).length,
    questions: (asOneText) =>
      (asOneText ? [open()] : open().map((part) => [part])).map((some) => questionsText(analysis, some)),
    async store(reply, origin, model): Promise<Stored> {
      const { usable, faults } = readReply(
        { reply, origin, model },
        { parts: [...parts, ...open()], schema: answerSchema, about: 'sections' },
        (part, { moves }, judge) => verdictsOf(analysis, part, moves, judge),
      );
      PLAN_OPINIONS.update(analysis, (store) => usable.reduce(withVerdicts, store));
      for (const topic of usable.flatMap(({ judged }) => judged)) doubted.delete(topic);
      await unlessRefused(settleRemains(session, analysis, files));
      const notes = unique([...faults, ...usable.flatMap((each) => each.notes)]);
      const more = notes.length > MOST_NOTES ? [`and ${plural(notes.length - MOST_NOTES, 'more note')}`] : [];
      return {
        judged: usable.flatMap(({ judged }) => judged).length,
        found: usable.flatMap(({ moves }) => moves).length,
        notes: [...notes.slice(0, MOST_NOTES), ...more].map((note) => `${origin}: ${note}`),
      };
    },
  };
}

/** What the plan will leave of the judged files is stored as staying, so that it is not asked about or cut again. */
async function settleRemains(session: Session, asked: Analysis, files: readonly Topic[]): Promise<void> {
  const store = PLAN_OPINIONS.current(asked);
  const judged = files.filter((file) => verdictsOn([file], store).open.length === 0);
  if (judged.length === 0) return;
  const analysis = await session.analyse((await offlineAnalysis(session, asked)).request);
  const { analysis: after } = await trySteps(session, analysis, (await planOf(session, analysis)).steps);
  // What was edited since the questions were asked has not been judged.
  const unjudged = new Set(verdictsOn(outlineOf(analysis), store).open.map(({ ownKey }) => ownKey));
  const left = outlineOf(after).filter(({ subject }) => judged.some((file) => file.subject === subject));
  const remains = verdictsOn(left, store).open.filter(({ ownKey }) => !unjudged.has(ownKey));
  PLAN_OPINIONS.update(asked, (now) => ({
    ...now,
    stays: [...now.stays, ...remains.map(({ subject, ownKey: key }) => ({ subject, key }))],
  }));
}
