import type { Finding } from '../report/finding';
import type { Choice } from '../report/item';
import { appendSentence } from '../formats/stringSite';

export interface LintInput {
  readonly choices: readonly Choice[];
}

const GUIDANCE = /\b(do not|don't|never) use\b|\bnot for\b|\binstead\b|\bprefer\b/i;
const LEAST_SIMILARITY = 0.6;

function wordsOf({ name, description }: Choice): Set<string> {
  return new Set(`${name} ${description.split(/\.\s/)[0] ?? ''}`.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu));
}

function areRivals(a: Choice, b: Choice): boolean {
  if (a.description.includes(b.name) || b.description.includes(a.name)) return false;
  const [left, right] = [wordsOf(a), wordsOf(b)];
  return [...left].filter((word) => right.has(word)).length / Math.max(left.size, right.size) >= LEAST_SIMILARITY;
}

export function lint({ choices }: LintInput): Finding[] {
  return choices.flatMap((choice, index): Finding[] => {
    const rivals = choices.filter((other) => other !== choice && areRivals(choice, other));
    const { site, source, subject } = choice;
    const fixesFor = (rival: Choice): Finding['fixes'] =>
      site && [
        {
          title: `Say when to use ${rival.name} instead`,
          edits: [
            {
              type: 'replace',
              path: site.file.path,
              ...appendSentence(site, `Do not use when ${rival.sentName} fits better.`),
            },
          ],
        },
      ];
    const overlaps = rivals
      .filter((rival) => choices.indexOf(rival) > index)
      .map((rival): Finding => ({
        rule: 'overlap',
        severity: 'warning',
        message: `${subject} overlaps with ${rival.subject}.`,
        subjects: [subject, rival.subject],
        source,
        fixes: fixesFor(rival),
      }));
    if (GUIDANCE.test(choice.description)) return overlaps;
    const [rival] = rivals;
    return [
      ...overlaps,
      {
        rule: 'missing-when-not',
        severity: rival ? 'warning' : 'hint',
        message: `${subject} does not say when not to use it.`,
        subjects: [subject],
        source,
        fixes: rival && fixesFor(rival),
      },
    ];
  });
}
