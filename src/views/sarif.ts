import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import { unique } from '../base/collections';
import { isInside, relativeSlashed } from '../files/paths';
import type { Location } from '../formats/text';
import type { ReportedFinding } from '../report/finding';
import { ruleOf } from '../report/rules';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', hint: 'note' } as const;

/** SARIF 2.1.0, with paths relative to the repository's root as code scanning expects. */
export function sarifOf(findings: readonly ReportedFinding[], root: string): object {
  const locationOf = ({ path, line, column, endLine, endColumn }: Location): object => {
    const uri =
      isAbsolute(path) && !isInside(root, path)
        ? pathToFileURL(path).href
        : relativeSlashed(root, path).split('/').map(encodeURIComponent).join('/');
    const region = { startLine: line, startColumn: column, endLine, endColumn };
    return { physicalLocation: { artifactLocation: { uri }, region } };
  };
  const rules = unique(findings.map(({ rule }) => rule)).map((id) => ({
    id,
    shortDescription: { text: ruleOf(id).summary },
    help: { text: `${ruleOf(id).summary} See ${ruleOf(id).docs} in Context Rent.` },
    defaultConfiguration: { level: LEVELS[ruleOf(id).severity] },
  }));
  // In a SARIF message, square brackets make a link.
  const messageOf = (text: string): object => ({ text: text.replace(/[[\]]/g, '\\$&') });
  const results = findings.map(({ id, rule, severity, message, source, related }) => ({
    ruleId: rule,
    partialFingerprints: { 'contextRentId/v1': id },
    level: LEVELS[severity],
    message: messageOf(message),
    locations: source ? [locationOf(source)] : [],
    relatedLocations: related?.map((it, id) => ({ id, ...locationOf(it.source), message: messageOf(it.message) })),
  }));
  const driver = { name: 'Context Rent', version, rules };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
}
