import * as v from 'valibot';
import type { Analysis } from '../../analysis/analysis';
import { groupBy, uniqueBy, unique } from '../../base/collections';
import { memoByKey } from '../../base/memo';
import { listOf, plural, shortened } from '../../base/wording';
import type { AskedPart, Member } from './askedParts';
import { canBeRivals } from './definition';
import { comparisonsIn, usableSentence } from './opinions';
import type { PartVerdicts } from './questionnaire';
import { judgeSchema, OPINIONS, reasonSchema, type Store } from './store';

const ANY_REASON = 'one request fits both';

/** A list under another key may be the pairs, and passing over it would call them distinct. */
const noList = v.custom((value) => !Array.isArray(value) || value.length === 0, 'is not a key of the reply');

export const replySchema = v.objectWithRest(
  {
    model: v.nullish(judgeSchema),
    rivals: v.array(v.object({ a: v.string(), b: v.string(), same: v.boolean(), reason: reasonSchema })),
    items: v.record(v.string(), v.object({ saysWhenNot: v.boolean(), add: v.nullish(v.string()) })),
  },
  noList,
);

type Lists = Omit<Store, 'version'>;
type Verdicts = Lists & PartVerdicts;

/** The committed file gets what concerns shared items alone, and the user's cache the rest. */
export function storeVerdicts(analysis: Analysis, parts: readonly AskedPart[], verdicts: readonly Lists[]): void {
  const { place, project } = analysis;
  const members = groupBy(
    parts.flatMap((part) => part.members),
    ({ isShared }) => isShared,
  );
  const sharedKeys = new Set(members.get(true)?.map(({ key }) => key));
  const sharedNames = new Set(members.get(true)?.map(({ name }) => name));
  const personalWords = (members.get(false) ?? [])
    .flatMap(({ name, group }) => [name, group])
    .filter((word) => word !== '' && !sharedNames.has(word))
    .map((word) => word.toLowerCase());
  const isPlain = (text = ''): boolean => !personalWords.some((word) => text.toLowerCase().includes(word));
  const onlyShared = (keys: string): string =>
    keys
      .split(' ')
      .filter((key) => sharedKeys.has(key))
      .join(' ');
  const isSharedPair = ({ a, b }: Lists['rivals'][number]): boolean => sharedKeys.has(a) && sharedKeys.has(b);
  // A sentence tells of the item's rival, even where it does not name it.
  const isSharedItem = ({ key, sentence }: Lists['items'][number], { rivals }: Lists): boolean =>
    sharedKeys.has(key) &&
    isPlain(sentence) &&
    rivals.every((pair) => isSharedPair(pair) || (pair.a !== key && pair.b !== key));
  const shared = verdicts.map((all) => ({
    readings: all.readings
      .map(({ asked, context }) => ({ asked: onlyShared(asked), context: onlyShared(context) }))
      .filter(({ asked }) => asked !== ''),
    rivals: all.rivals
      .filter(isSharedPair)
      .map((pair) => (isPlain(pair.reason) ? pair : { ...pair, reason: ANY_REASON })),
    items: all.items
      .filter(({ key }) => sharedKeys.has(key))
      .map((item) => (isSharedItem(item, all) ? item : { ...item, sentence: undefined, names: undefined })),
  }));
  const personal = verdicts.map((all) => ({
    readings: all.readings,
    rivals: all.rivals.filter((pair) => !isSharedPair(pair)),
    items: all.items.filter((item) => !isSharedItem(item, all)),
  }));
  if (sharedKeys.size > 0) OPINIONS.update(analysis, (old) => shared.reduce(withVerdicts, old));
  const cached = OPINIONS.personal(place.host, project);
  if (!members.has(false) && cached.readings.length === 0) return;
  const judged = new Set(verdicts.flatMap(({ items }) => items.map(({ key }) => key)));
  const kept = { ...cached, items: cached.items.filter(({ key }) => !judged.has(key)) };
  OPINIONS.storePersonal(place.host, project, personal.reduce(withVerdicts, kept));
}

/** Or why the object is of no use. */
export function verdictsOf(
  { members }: AskedPart,
  { rivals, items }: v.InferOutput<typeof replySchema>,
  judge: string,
): Verdicts | string {
  const meant = memoByKey((name) => candidatesFor(name, members));
  const only = (name: string): Member | undefined => (meant(name).length === 1 ? meant(name)[0] : undefined);
  const verdicts = new Map(Object.entries(items).map(([name, verdict]) => [only(name), verdict]));
  // An item that the reply passes over stays open, and so do its pairs with others of its like.
  const answered = members.flatMap((choice) => {
    const verdict = choice.isOwn && verdicts.get(choice);
    return verdict ? { choice, ...verdict } : [];
  });
  if (answered.length === 0) return 'judges none of its items';
  const asked = answered.map(({ choice }) => choice);
  // A pair that cannot be read may be any pair of the items that it could mean, so those count as not compared.
  const doubtful = new Set(
    rivals.flatMap(({ a, b }) => {
      if (only(a) && only(b) && only(a) !== only(b)) return [];
      const some = [...meant(a), ...meant(b)];
      return some.length > 0 ? some : members;
    }),
  );
  const keys = (some: readonly Member[]): string =>
    some
      .flatMap((member) => (doubtful.has(member) ? [] : member.key))
      .sort()
      .join(' ');
  const identifiers = unique(members.flatMap((member) => member.identifiers));
  const pairs = rivals.flatMap(({ a: first, b: second, same, reason }) => {
    const [one, other] = [only(first), only(second)];
    if (!one || !other || !canBeRivals(one, other)) return [];
    const [a = '', b = ''] = [one.key, other.key].sort();
    return { a, b, same, reason: asClause(reason), judge };
  });
  const unknown = unique([...rivals.flatMap(({ a, b }) => [a, b]), ...Object.keys(items)]).filter(
    (name) => !only(name),
  );
  const ignored = listOf(unknown.map((name) => shortened(name, 60)));
  return {
    readings: [{ asked: keys(asked), context: keys(members.filter((choice) => !asked.includes(choice))) }],
    rivals: pairs,
    items: answered.map(({ choice: { name, key }, saysWhenNot, add }) => {
      const written = saysWhenNot ? undefined : usableSentence(add);
      const sentence = written && !inventedName(written, identifiers) ? written : undefined;
      const names = namesIn(sentence ?? '', members).filter((other) => other !== name);
      return { name, key, saysWhenNot, sentence, names: names.length > 0 ? names : undefined, judge };
    }),
    judged: asked,
    found: pairs.map(({ a, b }) => a + b),
    notes: unknown.length > 0 ? [`ignored ${plural(unknown.length, 'name')} that no single item has: ${ignored}`] : [],
  };
}

/** Models drop the server's name, or write the name as an agent sends it. */
function candidatesFor(written: string, members: readonly Member[]): Member[] {
  const exact = members.filter(({ subject }) => subject === written);
  if (exact.length > 0) return exact;
  const plain = written.replaceAll('`', '').trim().toLowerCase();
  return members.filter(({ subject, name, sentName }) =>
    [subject, name, sentName].some((spelling) => spelling.toLowerCase() === plain),
  );
}

/** A new verdict replaces the earlier one on the same item or pair, and leaves the others alone. */
function withVerdicts(store: Store, { readings, rivals, items }: Lists): Store {
  const [isCovered, wasCovered] = [comparisonsIn(readings), comparisonsIn(store.readings)];
  const added = rivals.filter(({ a, b }) => isCovered(a, b) || !wasCovered(a, b));
  const kept = store.rivals.filter(({ a, b }) => !isCovered(a, b));
  return {
    version: 1,
    readings: [...store.readings, ...readings],
    rivals: uniqueBy([...added, ...kept], ({ a, b }) => a + b),
    items: uniqueBy([...items, ...store.items], ({ key }) => key),
  };
}

function asClause(reason: string): string {
  const clause = reason.replace(/[\s.;,]+$/, '').replace(/^\p{Lu}(?=\p{Ll}+ )/u, (letter) => letter.toLowerCase());
  return clause || ANY_REASON;
}

/** An identifier in a model's text that none of the definitions has. */
export function inventedName(text: string, known: readonly string[]): string | undefined {
  const identifiers = text.match(/\b[a-z\d]+(?:_[a-z\d]+)+\b|(?<=`)[\w-]+(?=`)/gi) ?? [];
  return identifiers.find((name) => !known.some((word) => word.includes(name)));
}

function namesIn(sentence: string, members: readonly Member[]): string[] {
  const words = new Set(sentence.match(/\w(?:[\w.:-]*\w)?/g));
  const isNamed = (name: string): boolean => (/^[\w.:-]+$/.test(name) ? words.has(name) : sentence.includes(name));
  return unique(members.map(({ name }) => name).filter(isNamed)).sort();
}
