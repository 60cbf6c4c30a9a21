import { seededRandom, type Random } from '../../../base/random';
import type { Counter } from '../../../tokens/counter';

// No digits and no trade, so that the filler is unlikely to hold or contradict an answer.
const TIMES = ['At dawn', 'By noon', 'Towards dusk', 'After the rain', 'In the thaw', 'Under a low sky', 'At ebb tide'];
const LOOKS = ['grey', 'solitary', 'young', 'wary', 'speckled', 'restless', 'lean', 'drowsy', 'muddy', 'pale'];
const ANIMALS = ['heron', 'otter', 'curlew', 'badger', 'hare', 'kestrel', 'newt', 'stoat', 'wren', 'vole', 'moth'];
const DEEDS = ['lingered', 'sheltered', 'foraged', 'circled', 'rested', 'called', 'wandered', 'hid', 'basked'];
const SIDES = ['beside', 'beyond', 'below', 'near', 'behind', 'above'];
const PLACES = ['reed bed', 'alder wood', 'shingle bank', 'old quarry', 'salt marsh', 'chalk ridge', 'peat bog'];
const WEATHER = ['the mist lifted', 'the wind veered', 'frost settled', 'clouds gathered', 'the light faded'];
const SENTENCES_IN_PARAGRAPH = 8;

function sentence(random: Random): string {
  const words = [TIMES, ['the'], LOOKS, ANIMALS, DEEDS, SIDES, ['the'], PLACES, ['while', 'until', 'as'], WEATHER];
  return `${words.map((choices) => random.pick(choices)).join(' ')}.`;
}

/** Nature notes of at most `tokens` tokens, to within a sentence. With one seed, a longer text continues a shorter. */
export function fillerOf(seed: number, tokens: number, counter: Pick<Counter, 'text'>): string {
  const random = seededRandom(seed);
  const sentences: string[] = [];
  const first = (count: number): string => {
    while (sentences.length < count)
      sentences.push(sentence(random) + ((sentences.length + 1) % SENTENCES_IN_PARAGRAPH === 0 ? '\n\n' : ' '));
    return sentences.slice(0, count).join('').trimEnd();
  };
  let fits = 0;
  let tooMany = 1;
  while (counter.text(first(tooMany)) <= tokens) [fits, tooMany] = [tooMany, tooMany * 2];
  while (tooMany - fits > 1) {
    const middle = Math.floor((fits + tooMany) / 2);
    if (counter.text(first(middle)) <= tokens) fits = middle;
    else tooMany = middle;
  }
  return first(fits);
}
