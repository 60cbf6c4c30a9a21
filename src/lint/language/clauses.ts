import { memoByText } from '../../base/memo';
import type { Span } from '../../formats/text';
import { folded } from './cues';
import { sentenceSpans, spansBetween } from './sentences';

const HEAD_CHARACTERS = 4000;
/** Fixes add their sentence at the end, so the end is always read. */
const TAIL_CHARACTERS = 1500;
const CLAUSE_CHARACTERS = 800;
const CLAUSE_BREAK = /[;:]["')\]*`]{0,4}(?=\s)|[；：]/g;

export interface Clause extends Span {
  readonly written: string;
  /** Folded for the cues. */
  readonly text: string;
  /** Where its sentence ends. */
  readonly sentenceEnd: number;
}

export const clausesOf = memoByText((description): readonly Clause[] => {
  const tail = description.length - TAIL_CHARACTERS;
  if (tail <= HEAD_CHARACTERS) return clausesIn(description, 0);
  return [...clausesIn(description.slice(0, HEAD_CHARACTERS), 0), ...clausesIn(description.slice(tail), tail)];
});

function clausesIn(text: string, offset: number): Clause[] {
  const clauses: Clause[] = [];
  for (const sentence of sentenceSpans(text)) {
    const whole = text.slice(sentence.start, sentence.end);
    const [base, sentenceEnd] = [offset + sentence.start, offset + sentence.end];
    for (const { start, end } of spansBetween(whole, CLAUSE_BREAK)) {
      const written = whole.slice(start, Math.min(end, start + CLAUSE_CHARACTERS));
      clauses.push({ start: base + start, end: base + end, sentenceEnd, written, text: folded(written) });
    }
  }
  return clauses;
}
