import type { Analysis } from '../../../analysis/analysis';
import type { Session } from '../../../analysis/session';
import type { Inquiry, Stored } from '../../opinions/inquiry';
import { questionTexts, readReply } from '../../opinions/questionnaire';
import { offlineAnalysis, unlessRefused } from '../../trial';
import { planOf } from '../plan';
import { trySteps } from '../steps';
import { answerSchema, verdictsOf, withVerdicts } from './answers';
import { flattened, preloadedTopics, type Topic } from './topics';
import { openParts, sectionParts, type Part } from './parts';
import { openingText, partText } from './questions';
import { PLAN_OPINIONS } from './store';
import { verdictsOn } from './wishes';

/**
 * Asks which sections every task needs. Files that stay out of commits are neither sent nor named in the store.
 * With `again`, it also asks about those that have a verdict, which holds until a new one replaces it.
 */
export function sectionInquiry(session: Session, analysis: Analysis, mostCharacters?: number, again = false): Inquiry {
  const files = preloadedTopics(analysis).filter(({ source }) => analysis.sharing.isShared(source.file.path));
  const parts = sectionParts(files, mostCharacters);
  const doubted = new Set(again ? flattened(files) : []);
  const open = (): Part[] =>
    openParts(parts, new Set([...doubted, ...verdictsOn(files, PLAN_OPINIONS.current(analysis)).open]));
  return {
    terms: { command: 'plan', judged: 'section', found: 'move', file: PLAN_OPINIONS.format.name },
    open: () => open().flatMap(({ asked }) => [...asked]).length,
    questions: (asOneText) =>
      questionTexts(open(), asOneText, openingText(analysis), (part) => partText(analysis, part)),
    async store(reply, origin, model): Promise<Stored> {
      const { verdicts, stored } = readReply(
        { reply, origin, model },
        { parts: [...parts, ...open()], schema: answerSchema, about: 'sections' },
        (part, { moves }, judge) => verdictsOf(analysis, part, moves, judge),
      );
      PLAN_OPINIONS.update(analysis, (store) => verdicts.reduce(withVerdicts, store));
      for (const topic of verdicts.flatMap(({ judged }) => judged)) doubted.delete(topic);
      await unlessRefused(settleRemains(session, analysis, files));
      return stored;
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
  const unjudged = new Set(verdictsOn(preloadedTopics(analysis), store).open.map(({ ownKey }) => ownKey));
  const left = preloadedTopics(after).filter(({ subject }) => judged.some((file) => file.subject === subject));
  const remains = verdictsOn(left, store).open.filter(({ ownKey }) => !unjudged.has(ownKey));
  PLAN_OPINIONS.update(asked, (now) => ({
    ...now,
    stays: [...now.stays, ...remains.map(({ subject, ownKey: key }) => ({ subject, key }))],
  }));
}
