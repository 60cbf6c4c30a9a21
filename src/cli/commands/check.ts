import { check, type Check, type CheckedCeiling } from '../../features/ceilings/check';
import { formatCount, formatShare, formatSigned, plural } from '../../base/wording';
import type { Change } from '../../report/difference';
import { formatTokens } from '../../views/figures';
import { openGate } from '../gate';
import { printJson, printLines, table } from '../output';
import type { CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly base?: string;
}

const MOST_ITEMS = 10;
const MOST_HEADINGS = 5;

export async function run(dir: string | undefined, options: Options): Promise<void> {
  const [session, analysis] = await openGate(dir, options);
  const result = await check(session, analysis, { base: options.base, measured: options.measure });
  if (options.json) printJson(result);
  else printLines(checkLines(result));
  if (!result.ok) process.exitCode = 1;
}

function checkLines({ ok, since, ceilings, totals, failures, notes }: Check): string[] {
  return [
    ...ceilings.flatMap((ceiling) => [
      `${ceiling.key}: ${figure(ceiling.used, ceiling)} tokens against a ceiling of ${formatCount(ceiling.tokens)}`,
      ...growthLines(ceiling, since),
    ]),
    ...(ceilings.length === 0 && ok ? ['No ceiling is set; "context-rent ceiling --reason TEXT" sets one.'] : []),
    ...totals.map(
      (whole) =>
        `${whole.client} in all: ${figure(whole.total, whole)} tokens, ${formatShare(whole.share)} of ${formatCount(whole.window)}`,
    ),
    ...notes,
    '',
    ...(ok ? ['Passed.'] : failures.map(({ message }) => `Failed: ${message}`)),
  ];
}

function figure(tokens: number, precision: { exact: boolean; complete: boolean }): string {
  return `${precision.complete ? '' : 'at least '}${formatTokens(tokens, precision)}`;
}

function growthLines({ grew, used, tokens }: CheckedCeiling, since?: string): string[] {
  if (since === undefined) return [];
  if (grew.length === 0)
    return used > tokens ? [`  Nothing grew since ${since}; name an earlier commit with --base.`] : [];
  const amount = ({ before, after }: Change): string => formatSigned((after ?? 0) - (before ?? 0));
  const rows = grew
    .slice(0, MOST_ITEMS)
    .flatMap((item) => [
      ['  ', amount(item), item.id.startsWith('tool:') ? item.id.slice('tool:'.length) : item.name],
      ...item.headings.slice(0, MOST_HEADINGS).map((heading) => ['  ', amount(heading), `  ${heading.name}`]),
    ]);
  const rest = grew.length > MOST_ITEMS ? [`    and ${plural(grew.length - MOST_ITEMS, 'more item')}`] : [];
  return [`  Grew since ${since}:`, ...table(rows, 'lrl'), ...rest];
}
