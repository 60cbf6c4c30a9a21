import type { Analysis } from '../../analysis/analysis';
import type { Choice } from '../../report/item';
import { storeReply } from './answers';
import type { Inquiry } from './inquiry';
import { openParts, partsOf, type OpenPart } from './parts';
import { questionsText } from './questions';
import { OPINIONS } from './store';

/** Asks which descriptions are rivals. */
export function descriptionInquiry(analysis: Analysis, choices: readonly Choice[], mostCharacters?: number): Inquiry {
  const parts = partsOf(choices, mostCharacters);
  const open = (): OpenPart[] => openParts(parts, OPINIONS.current(analysis));
  return {
    terms: { judged: 'description', found: 'confusable pair', file: OPINIONS.name },
    open: () => open().flatMap(({ asked }) => asked).length,
    questions: (asOneText) => (asOneText ? [questionsText(open())] : open().map((part) => questionsText([part]))),
    store: (reply, origin, model) => storeReply(analysis, parts, reply, origin, model),
  };
}
