import type { Analysis } from '../../analysis/analysis';
import { InputError } from '../../base/errors';
import type { Choice } from '../../report/item';
import { replySchema, storeVerdicts, verdictsOf } from './answers';
import { ASKED, askedPart } from './askedParts';
import { keyOf } from './definition';
import type { Inquiry, Stored } from './inquiry';
import { descriptionParts, openParts, type OpenPart } from './parts';
import { questionTexts, readReply } from './questionnaire';
import { INSTRUCTIONS, partText } from './questions';
import { joined, OPINIONS } from './store';

/** Asks which descriptions are rivals. With `again`, it also asks about those that have a verdict. */
export function descriptionInquiry(
  analysis: Analysis,
  choices: readonly Choice[],
  mostCharacters?: number,
  again = false,
): Inquiry {
  const { sharing, place, project } = analysis;
  const sendable = choices.filter((choice) => sharing.ofChoice(choice) !== 'outside');
  const parts = descriptionParts(sendable, mostCharacters);
  const doubted = new Set(again ? choices : []);
  const open = (): OpenPart[] =>
    openParts(parts, joined(OPINIONS.current(analysis), OPINIONS.personal(place.host, project)), doubted);
  const hasPersonal = choices.some((choice) => sharing.ofChoice(choice) === 'personal');
  return {
    terms: {
      command: 'lint',
      judged: 'description',
      found: 'confusable pair',
      file: hasPersonal ? `${OPINIONS.format.name}, or in your cache for personal items` : OPINIONS.format.name,
    },
    open: () => open().flatMap(({ asked }) => asked).length,
    questions(asOneText): string[] {
      const some = open();
      try {
        ASKED.storePersonal(place.host, project, { version: 1, parts: some.map((part) => askedPart(analysis, part)) });
      } catch (error) {
        // An agent's sandbox may forbid it. A reply is then matched with the items in sight alone.
        if (!(error instanceof InputError)) throw error;
      }
      return questionTexts(some, asOneText, [INSTRUCTIONS], partText);
    },
    store(reply, origin, model): Stored {
      const keys = new Map(choices.toReversed().map((choice) => [choice.subject, keyOf(choice)]));
      // An item that is out of sight now is taken to be as it was. One that was edited spoils its part.
      const earlier = ASKED.personal(place.host, project).parts.filter(
        ({ id, members }) =>
          reply.includes(id) &&
          !parts.some((part) => part.id === id) &&
          members.every(({ subject, key }) => (keys.get(subject) ?? key) === key),
      );
      const known = [...parts.map((part) => askedPart(analysis, part)), ...earlier];
      const { stored, verdicts } = readReply(
        { reply, origin, model },
        { parts: known, about: 'definitions', schema: replySchema },
        verdictsOf,
      );
      storeVerdicts(analysis, known, verdicts);
      doubted.clear();
      return stored;
    },
  };
}
