import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import { unique } from '../base/collections';
import { isInside, relativeSlashed } from '../files/paths';
import type { Location } from '../formats/text';
import { RULES } from '../lint';
import type { Finding } from '../report/finding';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', hint: 'note' } as const;

/** SARIF 2.1.0, with paths relative to the repository's root as code scanning expects. */
export function sarifOf(findings: readonly Finding[], root: string): object {
  const locationOf = ({ path, line, column, endLine, endColumn }: Location): object => {
    const uri =
      isAbsolute(path) && !isInside(root, path)
        ? pathToFileURL(path).href
        : relativeSlashed(root, path).split('/').map(encodeURIComponent).join('/');
    return {
      physicalLocation: {
        artifactLocation: { uri },
        region: { startLine: line, startColumn: column, endLine, endColumn },
      },
    };
  };
  const rules = unique(findings.map(({ rule }) => rule)).map((id) => ({
    id,
    shortDescription: { text: RULES.find((rule) => rule.id === id)?.summary ?? id },
  }));
  // In a SARIF message, square brackets make a link.
  const messageOf = (text: string): object => ({ text: text.replace(/[[\]]/g, '\\$&') });
  const results = findings.map(({ rule, severity, message, source, related }) => ({
    ruleId: rule,
    level: LEVELS[severity],
    message: messageOf(message),
    locations: source ? [locationOf(source)] : [],
    relatedLocations: related?.map((other, id) => ({
      id,
      ...locationOf(other.source),
      message: messageOf(other.message),
    })),
  }));
  const driver = { name: 'Context Rent', version, rules };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
}
