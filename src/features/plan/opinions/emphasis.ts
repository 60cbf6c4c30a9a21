import { locate } from '../../../formats/text';
import { proseOf } from '../../../formats/links';
import { forceOf } from '../../audit/orders';
import type { Topic } from './topics';

/** These call for attention, and order nothing by themselves. */
const MERE_STRESS = /^\W*(?:not|important|warning|critical)(?: \([^()]*\))?\W*$/i;
/** Bold text may run over several lines of a paragraph. */
const STRESSED = /(\*\*|__)(?=\S)(?:(?!\n\s*\n)[^]){1,600}?\1|(?<![\p{L}_])\p{Lu}{2}[\p{Lu}'’ ]*(?![\p{L}_])/gu;

/** The lines of a topic's own text on which an order in capitals or in bold starts. */
export function emphaticLines({ source: { file }, bodyStart, own }: Topic): number[] {
  return [...proseOf(file).slice(bodyStart, own.end).matchAll(STRESSED)]
    .filter(([words]) => !MERE_STRESS.test(words) && forceOf(words) === 'order')
    .map(({ index }) => locate(file, { start: bodyStart + index, end: bodyStart + index }).line);
}
