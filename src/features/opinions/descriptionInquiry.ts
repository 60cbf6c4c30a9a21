import type { Analysis } from '../../analysis/analysis';
import type { Choice } from '../../report/item';
import { storeReply } from './answers';
import { askedPart, lastAsked, rememberAsked } from './askedParts';
import { keyOf } from './definition';
import type { Inquiry, Stored } from './inquiry';
import { openParts, partsOf, type OpenPart } from './parts';
import { questionsText } from './questions';
import { joined, OPINIONS } from './store';

/** Asks which descriptions are rivals. With `again`, it also asks about those that have a verdict. */
export function descriptionInquiry(
  analysis: Analysis,
  choices: readonly Choice[],
  mostCharacters?: number,
  again = false,
): Inquiry {
  const { sharing, place, project } = analysis;
  const parts = partsOf(
    choices.filter((choice) => sharing.ofChoice(choice) !== 'outside'),
    mostCharacters,
  );
  const doubted = new Set(again ? choices : []);
  const open = (): OpenPart[] =>
    openParts(parts, joined(OPINIONS.current(analysis), OPINIONS.personal(place.host, project)), doubted);
  const hasPersonal = choices.some((choice) => sharing.ofChoice(choice) === 'personal');
  return {
    terms: {
      command: 'lint',
      judged: 'description',
      found: 'confusable pair',
      file: hasPersonal ? `${OPINIONS.name}, or in your cache for personal items` : OPINIONS.name,
    },
    open: () => open().flatMap(({ asked }) => asked).length,
    questions(asOneText): string[] {
      const some = open();
      rememberAsked(
        analysis,
        some.map((part) => askedPart(analysis, part)),
      );
      return asOneText ? [questionsText(some)] : some.map((part) => questionsText([part]));
    },
    store(reply, origin, model): Stored {
      const keys = new Map(choices.toReversed().map((choice) => [choice.subject, keyOf(choice)]));
      // An item that is out of sight now is taken to be as it was. One that was edited spoils its part.
      const earlier = lastAsked(analysis).filter(
        ({ id, members }) =>
          reply.includes(id) &&
          !parts.some((part) => part.id === id) &&
          members.every(({ subject, key }) => (keys.get(subject) ?? key) === key),
      );
      const stored = storeReply(
        analysis,
        [...parts.map((part) => askedPart(analysis, part)), ...earlier],
        reply,
        origin,
        model,
      );
      doubted.clear();
      return stored;
    },
  };
}
