import type { Analysis } from '../../analysis/analysis';
import type { Choice } from '../../report/item';
import { storeReply } from './answers';
import type { Inquiry } from './inquiry';
import { openParts, partsOf, type OpenPart } from './parts';
import { questionsText } from './questions';
import { joined, OPINIONS } from './store';

/** Asks which descriptions are rivals. */
export function descriptionInquiry(analysis: Analysis, choices: readonly Choice[], mostCharacters?: number): Inquiry {
  const { sharing, place, project } = analysis;
  const parts = partsOf(
    choices.filter((choice) => sharing.ofChoice(choice) !== 'outside'),
    mostCharacters,
  );
  const open = (): OpenPart[] =>
    openParts(parts, joined(OPINIONS.current(analysis), OPINIONS.personal(place.host, project)));
  const hasPersonal = choices.some((choice) => sharing.ofChoice(choice) === 'personal');
  return {
    terms: {
      judged: 'description',
      found: 'confusable pair',
      file: hasPersonal ? `${OPINIONS.name}, or in your cache for personal items` : OPINIONS.name,
    },
    open: () => open().flatMap(({ asked }) => asked).length,
    questions: (asOneText) => (asOneText ? [questionsText(open())] : open().map((part) => questionsText([part]))),
    store: (reply, origin, model) => storeReply(analysis, parts, reply, origin, model),
  };
}
