import assert from 'node:assert/strict';
import { withMarks } from '../../src/tokens/marks';
import { vocabularyCounter } from '../../src/tokens/vocabulary';

const group = (...pieces: string[]) => Object.fromEntries(pieces.map((piece) => [piece, {}]));

describe('the vocabulary counter', () => {
  const count = vocabularyCounter({
    meta: { fold_quotes: true, allcaps_min: 4 },
    tokens: {
      words: group('⟨bow⟩rent⟨eow⟩', '⟨bow⟩due⟨eow⟩', '⟨bow⟩ab', '⟨bow⟩a', 'bcd⟨eow⟩'),
      contractions: group("'s"),
      bytes_fallback: group('e697'),
    },
  });

  for (const [what, text, tokens] of [
    ['drops the space between two words', 'rent due', 2],
    ['pays for a case mark', 'Rent RENT', 4],
    ['takes the fewest pieces, not the longest first', 'abcd', 2],
    ['knows a contraction with a curly apostrophe', 'rent’s', 2],
    ['pays bytes for an unknown character, less a known prefix', '日本', 5],
    ['counts CRLF as LF', 'rent\r\ndue', 3],
    ['counts a word of a megabyte', 'z'.repeat(1_000_000), 1_000_002],
  ] as const)
    it(what, () => assert.equal(count?.(text), tokens));

  it('refuses data without pieces', () => assert.equal(vocabularyCounter({ tokens: {} }), undefined));
});

describe('marks', () => {
  for (const [text, marked] of [
    ['Rent RENT reNt', '^<rent><RENT><reNt>'],
    ['a (b), c', '<a><(<b>),><c>'],
    ['日本 12', '日本 12'],
    ['क्ष', '<क>्<ष>'],
    ['a\u00a0b\u0007', '<a><b>'],
  ] as const)
    it(JSON.stringify(text), () => {
      const shown = withMarks(text, { foldQuotes: false }).replace(/\p{Cc}/gu, (mark) =>
        ' <>^'.charAt(mark.charCodeAt(0)),
      );
      assert.equal(shown, marked);
    });
});
