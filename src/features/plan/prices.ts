import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import { sum } from '../../base/collections';
import { formatCount, formatSigned } from '../../base/wording';
import type { Edit } from '../../formats/edits';
import { rangeEditsOf, type RangeEdits } from '../../formats/rangeEdits';
import type { Fix } from '../../report/finding';
import type { Counter } from '../../tokens/counter';
import { offlineAnalysis, tryEdits, unlessRefused } from '../trial';

export interface PricedFix extends Fix {
  /** The change in the total; negative for a saving. */
  readonly tokens: number;
  readonly changes: readonly RangeEdits[];
}

/** Prices each fix by a fresh analysis. One that cannot be applied is left out. */
export async function priceFixes(session: Session, analysis: Analysis, fixes: readonly Fix[]): Promise<PricedFix[]> {
  const base = await offlineAnalysis(session, analysis);
  const priced: PricedFix[] = [];
  for (const fix of fixes) {
    const trial = await unlessRefused(tryEdits(session, base, fix.edits));
    if (!trial) continue;
    const { changes, analysis: after } = trial;
    // Source code reaches the total only once its server is measured again.
    const inSource = fix.edits.filter(({ path }) => base.definedTools.some(({ file }) => file.path === path));
    const tokens = after.summary.total - base.summary.total + addedTokens(inSource, base.counter);
    priced.push({ ...withPrice(fix, tokens), changes: changes.map(rangeEditsOf) });
  }
  return priced;
}

/** The cost of the text that edits insert, for descriptions that no total includes. */
export function addedTokens(edits: readonly Edit[], counter: Counter): number {
  return sum(edits.map((edit) => (edit.type === 'replace' && edit.start === edit.end ? counter.text(edit.text) : 0)));
}

export function withPrice(fix: Fix, tokens: number): Fix & { readonly tokens: number } {
  const price =
    tokens < 0 ? `saves ${formatCount(-tokens)}` : `${formatSigned(tokens)} ${tokens === 1 ? 'token' : 'tokens'}`;
  return { ...fix, title: `${fix.title} (${price})`, tokens };
}
