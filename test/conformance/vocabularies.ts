import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../src/base/errors';
import type { TextCounter } from '../../src/tokens/offline';
import { vocabularyCounter } from '../../src/tokens/vocabulary';

export function readVocabularies(folder: string): Record<'claude-new' | 'claude-old', TextCounter> {
  const read = (name: string): TextCounter => {
    const counter = vocabularyCounter(JSON.parse(readFileSync(join(folder, name), 'utf8')));
    if (!counter) throw new InputError(`${join(folder, name)} holds no pieces`);
    return counter;
  };
  return { 'claude-new': read('pieces_v4_7.json'), 'claude-old': read('pieces_v3.json') };
}
