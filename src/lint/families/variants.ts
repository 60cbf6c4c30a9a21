import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/collections';
import { isEnglish, isSpanish } from '../language/cues';
import { isAction } from '../rivals/terms';
import { counterpartOf, isKeyedBy } from './counterpart';
import { actionOf, haveOneRoot, parameterKeyOf, type Traits } from './traits';

export const SMALLEST = 3;
export const MOST_NAME_WORDS = 8;
/** Members are compared in pairs, so a pattern as wide as `get_*` in a huge catalog is passed over. */
const MOST_COMPARED = 150;
const NEAR_TOPIC = 0.25;
const SAME_TOPIC = 0.5;
const SAME_WORDING = 0.6;

/** A name as words that a family shares, around the words that are its own. */
interface Framed {
  readonly traits: Traits;
  readonly key: string;
  readonly frame: readonly string[];
  readonly own: readonly string[];
}

export interface Candidate {
  readonly members: readonly Traits[];
  /** Whether they share more than a verb, or have a general tool. */
  readonly isClose: boolean;
}

/** Every possible family of one server's tools. They overlap. A general tool comes first in its family. */
export function variantsIn(tools: readonly Traits[]): Candidate[] {
  const namespace = tools[0]?.meanings.filter((word) => tools.every(({ meanings }) => meanings.includes(word))) ?? [];
  return [...groupBy(tools.flatMap(framesOf), ({ key }) => key).values()]
    .filter(({ length }) => length > 1 && length <= MOST_COMPARED)
    .flatMap((group) => {
      const families: [Framed, ...Framed[]][] = [];
      for (const member of group.toSorted((a, b) => Math.sign(a.own.length) - Math.sign(b.own.length))) {
        const family = families.find(([anchor]) => belongs(anchor, member, namespace));
        if (family) family.push(member);
        else families.push([member]);
      }
      return families.map((family) => ({
        members: family.map(({ traits }) => traits),
        isClose: family[0].own.length === 0 || sharesNoun(family[0], namespace),
      }));
    });
}

function framesOf(traits: Traits): Framed[] {
  const { meanings, words, verbs } = traits;
  if (words.length > MOST_NAME_WORDS) return [];
  const cuts = [...meanings.keys(), meanings.length];
  return cuts.flatMap((start) =>
    cuts.slice(start).flatMap((end) => {
      const frame = [...meanings.slice(0, start), ...meanings.slice(end)];
      if (frame.length === 0 || !verbs.every((verb) => frame.includes(verb))) return [];
      return { traits, frame, own: words.slice(start, end), key: `${actionOf(traits)}\n${start} ${frame.join(' ')}` };
    }),
  );
}

function isKeyed(traits: Traits): boolean {
  return traits.required.some((name) => isKeyedBy(traits, name));
}

function sharesNoun({ frame, traits }: Framed, namespace: readonly string[]): boolean {
  return frame.some((word) => !traits.verbs.includes(word) && !namespace.includes(word));
}

function belongs(anchor: Framed, member: Framed, namespace: readonly string[]): boolean {
  const [a, b] = [anchor.traits, member.traits];
  const isGeneral = anchor.own.length === 0;
  const hasNoun = sharesNoun(anchor, isGeneral ? [] : namespace);
  const isLookup = a.effect === 'reads';
  if (!takeAlike(a, b, isLookup && isGeneral && (hasNoun || isKeyed(b)))) return false;
  const outputs = [a, b].flatMap(({ tool }) => tool.outputSchema ?? []);
  if (outputs.length > 1 && !isDeepStrictEqual(outputs[0], outputs[1])) return false;
  const topic = overlapOf(a.topic, b.topic);
  if (a.verbs.length === 0 && !isLookup)
    return anchor.frame.length > 1 && (a.opening[0] === b.opening[0] || topic >= SAME_WORDING);
  if (mayHideVerb(anchor) || mayHideVerb(member)) return false;
  if (hasNoun) return isLookup || topic >= SAME_TOPIC;
  // A verb alone says little: listing branches and listing labels are two jobs.
  if (isLookup && isGeneral) return topic > 0;
  if (a.verbs.includes('search') && a.required.length > 0 && a.required.join() === b.required.join())
    return topic >= NEAR_TOPIC && member.own[0] !== b.words[0]; // A word before the verb names a product.
  return topic >= SAME_TOPIC && (isGeneral || isKeyed(b) || parameterKeyOf(a.tool) === parameterKeyOf(b.tool));
}

/** Both need the same things, and most of their options are shared. */
function takeAlike(anchor: Traits, other: Traits, mayNeedOneMore: boolean): boolean {
  const [ours, theirs] = counterpartOf(anchor, other) ?? [];
  const onlyOf = (a: Traits, b: Traits): string[] =>
    Object.keys(a.parameters).filter((name) => !Object.hasOwn(b.parameters, name) && name !== ours && name !== theirs);
  const [lacks, adds] = [onlyOf(anchor, other), onlyOf(other, anchor)];
  const shared = Object.keys(anchor.parameters).length - lacks.length;
  const hasKey = mayNeedOneMore && isKeyed(other);
  return (
    (hasKey || !lacks.some((name) => anchor.required.includes(name))) &&
    adds.filter((name) => other.required.includes(name)).length <= Number(mayNeedOneMore) &&
    Math.max(lacks.length, adds.length) <= Math.max(shared, hasKey ? 2 : 0) + Number(shared > 0 && mayNeedOneMore)
  );
}

/** In a language that is not known here the verb may come last, and be the very word that differs. */
function mayHideVerb({ traits, own }: Framed): boolean {
  const { tool, verbs, opening } = traits;
  const isKnown = isEnglish(tool.description) || isSpanish(tool.description);
  if (verbs.some(isAction) || isKnown || isKeyed(traits)) return false;
  return own.some((word) => haveOneRoot(word, opening.at(-1) ?? ''));
}

function overlapOf(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((term) => b.has(term)).length / Math.max(1, a.size, b.size);
}
