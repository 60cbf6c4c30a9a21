import type { Analysis } from '../../../analysis/analysis';
import { oneLine } from '../../../base/wording';
import { workspaceCatalog } from './catalog';

/** The queries are left to the user: one made from a description would only match that description. */
export function scaffoldCases(analysis: Analysis): string {
  return [
    '# Cases for "context-rent eval". Uncomment an entry, and write what you would really ask.',
    '# expected: a name, server/name, a list of them, "no tool", or { before: ..., after: ... }.',
    '',
    '- query: Thank you, that is all for today.',
    '  expected: no tool',
    '',
    ...workspaceCatalog(analysis)
      .filter(({ item }) => item && analysis.sharing.of(item) === 'shared')
      .flatMap(({ subject }) => ['# - query:', `#   expected: ${oneLine(JSON.stringify(subject))}`, '']),
  ].join('\n');
}
