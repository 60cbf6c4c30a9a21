import assert from 'node:assert/strict';
import { fileOfText } from '../../src/files/tree';
import { locate } from '../../src/formats/text';
import type { LintInput } from '../../src/lint/input';
import type { Rule } from '../../src/lint/rule';
import type { Choice } from '../../src/report/item';

type Input = Choice[] | Partial<LintInput>;

/** The server's entry in a config file. */
const ENTRY = { path: '/project/.mcp.json', line: 3, column: 5, endLine: 3, endColumn: 11 };

/** A tool of someone else's server. */
export function tool(name: string, description: string, properties = {}, rest: Partial<Choice> = {}): Choice {
  const group = rest.group ?? 'shop';
  return {
    subject: `${group}/${name}`,
    kind: 'tool',
    name,
    sentName: `mcp__${group}__${name}`,
    group,
    description,
    inputSchema: { type: 'object', properties },
    source: ENTRY,
    ...rest,
  };
}

/** The same tool, written by the user in a JSON file. */
export function own(choice: Choice): Choice {
  const { description, inputSchema } = choice;
  const file = fileOfText('/project/tools.json', JSON.stringify({ description, inputSchema }));
  const start = '{"description":'.length;
  const span = { start, end: start + JSON.stringify(description).length };
  return { ...choice, source: locate(file, span), site: { file, span, syntax: 'code', value: description } };
}

export function check(rule: Rule, input: Input) {
  return rule.check({
    choices: [],
    prose: [],
    abilities: [],
    toolsInContext: [],
    toolsTurnedOff: [],
    unmeasuredServers: [],
    isDismissed: () => false,
    ...(Array.isArray(input) ? { choices: input } : input),
  });
}

/** The text after the first fix of the first finding. */
export function fixed(rule: Rule, input: Input, text: string) {
  const edits = check(rule, input)[0]?.fixes?.[0]?.edits ?? assert.fail('no fix');
  return edits.reduceRight(
    (result, edit) =>
      edit.type === 'replace'
        ? result.slice(0, edit.start) + edit.text + result.slice(edit.end)
        : assert.fail(edit.type),
    text,
  );
}

/** An invalid case lists its findings, each as its severity, subjects, range and message. */
export function ruleTable(rule: Rule, valid: Record<string, Input>, invalid: Record<string, [Input, ...string[]]>) {
  const found = (input: Input) =>
    check(rule, input).map(({ severity, subjects, source: at, message }) => {
      const range = at ? `${at.line}:${at.column}-${at.endLine}:${at.endColumn}` : 'nowhere';
      return `${[severity, ...subjects].join(' ')} @ ${range}: ${message}`;
    });
  for (const [title, input] of Object.entries(valid)) it(`accepts ${title}`, () => assert.deepEqual(found(input), []));
  for (const [title, [input, ...expected]] of Object.entries(invalid))
    it(`reports ${title}`, () => assert.deepEqual(found(input), expected));
}
