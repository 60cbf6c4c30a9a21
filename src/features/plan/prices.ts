import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { sum } from '../../base/collections';
import { formatCount, formatSigned, plural } from '../../base/wording';
import type { Edit } from '../../formats/edits';
import { rangeEditsOf, type RangeEdits } from '../../formats/rangeEdits';
import type { Blank, Fix } from '../../report/finding';
import { totalOf } from '../../report/totals';
import type { Counter } from '../../tokens/counter';
import { offlineAnalysis, tryEdits, unlessRefused } from '../trial';

export interface PricedFix extends Omit<Fix, 'blank'> {
  /** The change in the total; negative for a saving. */
  readonly tokens: number;
  readonly changes: readonly (RangeEdits & { readonly blank?: Blank })[];
}

/** Prices each fix by a fresh analysis. One that cannot be applied is left out. */
export async function priceFixes(session: Session, analysis: Analysis, fixes: readonly Fix[]): Promise<PricedFix[]> {
  const base = await offlineAnalysis(session, analysis);
  const priced: PricedFix[] = [];
  for (const { blank, ...fix } of fixes) {
    const trial = await unlessRefused(tryEdits(session, base, fix.edits));
    if (!trial) continue;
    const { changes, analysis: after } = trial;
    // Source code reaches the total only once its server is measured again.
    const inSource = fix.edits.filter(({ path }) => base.definedTools.some(({ file }) => file.path === path));
    const change = after.summary.total - base.summary.total + addedTokens(inSource, base.counter);
    const tokens = change === 0 && fix.saves ? -fix.saves : change;
    priced.push({
      ...withPrice(fix, tokens, tokens > 0 ? whyItRises(fix, base, after) : undefined),
      changes: changes.map((change) => ({ ...rangeEditsOf(change), blank: blank?.() })),
    });
  }
  return priced;
}

/** Nothing where the cause is the very text that the fix adds. */
function whyItRises({ edits }: Fix, base: Analysis, after: Analysis): string | undefined {
  const before = new Map(base.items.map((item) => [item.id, item]));
  const grown = after.items
    .map((item) => ({ item, rise: (item.tokens ?? 0) - (before.get(item.id)?.tokens ?? 0) }))
    .filter(({ rise }) => rise > 0)
    .sort((a, b) => b.rise - a.rise)
    .map(({ item }) => item);
  const undeferred = grown.filter(
    ({ id, kind, load }) => kind === 'tool' && load === 'always' && before.get(id)?.load === 'on-demand',
  );
  if (undeferred.length > 0)
    return `${base.client.label} then stops deferring, and sends ${plural(undeferred.length, 'tool')} in full`;
  const [most] = grown;
  const addsText = edits.some(
    ({ type, path }) => (type === 'replace' || type === 'append-text') && path === most?.source?.path,
  );
  if (!most || addsText) return undefined;
  return `${base.client.label} then ${before.get(most.id)?.tokens ? 'sends more of' : 'also sends'} "${most.name}"`;
}

/** The cost of the text that edits insert, for descriptions that no total includes. */
export function addedTokens(edits: readonly Edit[], counter: Counter): number {
  return sum(edits.map((edit) => (edit.type === 'replace' && edit.start === edit.end ? counter.text(edit.text) : 0)));
}

export function withPrice(fix: Fix, tokens: number, why?: string): Fix & { readonly tokens: number } {
  const price =
    tokens < 0 ? `saves ${formatCount(-tokens)}` : `${formatSigned(tokens)} ${tokens === 1 ? 'token' : 'tokens'}`;
  return { ...fix, title: `${fix.title} (${price}${why ? `, as ${why}` : ''})`, tokens };
}

/** The change in the total without these items: through the client's own switch where there is one, so that a backfire shows. */
export async function changeWithout(session: Session, analysis: Analysis, ids: readonly string[]): Promise<number> {
  const base = await offlineAnalysis(session, analysis);
  const off = new Set(ids);
  const chosen = base.items.filter(({ id }) => off.has(id));
  const servers = new Set(
    chosen.filter(({ kind, offSwitch }) => kind === 'server' && offSwitch).map(({ name }) => name),
  );
  const edits = chosen
    .filter(({ kind, server }) => kind !== 'tool' || !servers.has(server ?? ''))
    .flatMap(({ offSwitch }) => offSwitch ?? []);
  const after = (await unlessRefused(tryEdits(session, base, edits)))?.analysis ?? base;
  return totalOf(after.items.filter(({ id }) => !off.has(id))) - base.summary.total;
}
