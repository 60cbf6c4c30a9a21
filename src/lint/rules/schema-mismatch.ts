import { memoByText } from '../../base/memo';
import { asNumber, asString } from '../../base/values';
import { locate, type Span } from '../../formats/text';
import type { Finding } from '../../report/finding';
import type { Choice } from '../../report/item';
import type { Rule } from '../rule';
import { isOwn, isWhollyRead, toolsOf } from './shared/faults';
import { fieldsOf, type Field } from './shared/schema';
import { onlySpanOf, replacedBy } from './shared/spans';
import { headOf } from './shared/words';

/** A default or a maximum, as prose states it. */
interface Claim {
  readonly key: 'default' | 'maximum';
  /** The statement, which ends with the number. */
  readonly words: string;
  readonly number: string;
  /** The sentence up to the statement. */
  readonly before: string;
  readonly after: string;
}

const CLAIM =
  /\b(?:(defaults?(?: value)?|por defecto|predeterminado)|max(?:imum)?|at most|up to|máximo)(?: (?:is|to|of|es|de))?(?: ?[:=])? ?(-?\d+(?:,\d{3})*(?:\.\d+)?)(?![\w%]|[.,-]\d)/gi;
const UNIT_OR_CONDITION =
  /^ ?(?:[kmg]i?b|ms|milli|sec|seg|min(?:ute|uto)|hour|hora|day|día|char|word|percent|k?m\b|for\b|if\b|when\b|unless\b|without\b|on\b|in\b)/i;
const RESULT_LIMIT = /^(?:limit|count|max_?results|per_?page|page_?size|top_?k)$/i;

const sentenceEndOf = (text: string): string => text.split(/[.;]\s|\n/).at(-1) ?? '';

const claimsIn = memoByText((text): Claim[] =>
  [...text.matchAll(CLAIM)]
    .map(({ 0: words, 1: isDefault, 2: number = '', index }): Claim => ({
      key: isDefault ? 'default' : 'maximum',
      words,
      number,
      before: sentenceEndOf(text.slice(Math.max(0, index - 120), index)),
      after: text.slice(index + words.length, index + words.length + 20),
    }))
    .filter(({ after }) => !UNIT_OR_CONDITION.test(after)),
);

export const schemaMismatch: Rule = {
  id: 'schema-mismatch',
  check: (input) => toolsOf(input).filter(isWhollyRead).flatMap(mismatchesOf),
};

function mismatchesOf(tool: Choice): Finding[] {
  const { site } = tool;
  const fields = fieldsOf(tool.inputSchema);
  const inDescription = claimsIn(headOf(tool.description)).map((claim) => ({ claim, field: fieldOf(claim, fields) }));
  return fields.flatMap((field) => {
    if (asNumber(field.schema.default) === undefined && asNumber(field.schema.maximum) === undefined) return [];
    const note = headOf(asString(field.schema.description) ?? '');
    const claims = inDescription.filter((each) => each.field === field).map(({ claim }) => claim);
    return [
      ...contradicted(claims, field).map((claim) =>
        findingOf(tool, field, claim, site && onlySpanOf(claim.words, site.file, site.span)),
      ),
      ...contradicted(claimsIn(note), field).map((claim) => {
        const within = site && onlySpanOf(note, site.file);
        return findingOf(tool, field, claim, within && onlySpanOf(claim.words, site.file, within));
      }),
    ];
  });
}

/** The parameter that the sentence names last, or the result limit where it speaks of results. */
function fieldOf({ before, after }: Claim, fields: readonly Field[]): Field | undefined {
  const named = (before.match(/[\w-]+/g) ?? []).reverse().flatMap((word) => fields.filter(({ name }) => name === word));
  const isAboutResults = /\b(?:results|resultados)\b/i.test(before + after);
  const limits = isAboutResults ? fields.filter(({ name }) => RESULT_LIMIT.test(name)) : [];
  const number = named.find(({ schema }) => asNumber(schema.default ?? schema.maximum) !== undefined);
  if (number && named[0] === number) return number;
  const isPaged = fields.some(({ name }) => /^(?:page|offset|cursor)$/.test(name));
  return limits.length === 1 && !isPaged ? limits[0] : undefined;
}

/** Several figures for one thing are cases, which a schema cannot express. */
function contradicted(claims: readonly Claim[], { schema }: Field): Claim[] {
  return claims.filter(({ key, number }) => {
    const actual = asNumber(schema[key]);
    // Schema libraries write the largest safe integer where the author set no maximum.
    if (actual === undefined || actual >= Number.MAX_SAFE_INTEGER) return false;
    return actual !== Number(number.replaceAll(',', '')) && claims.filter((other) => other.key === key).length === 1;
  });
}

function findingOf(tool: Choice, { name, schema }: Field, { key, number }: Claim, span: Span | undefined): Finding {
  const actual = String(schema[key]);
  const message = `${tool.subject} says that the ${key} of ${name} is ${number}, but its schema says ${actual}.`;
  const severity = isOwn(tool) ? 'warning' : 'hint';
  const finding: Finding = {
    rule: schemaMismatch.id,
    severity,
    message,
    subjects: [tool.subject],
    source: tool.source,
  };
  if (!tool.site || !span) return finding;
  const { file } = tool.site;
  const edits = [replacedBy(actual)({ file, span: { start: span.end - number.length, end: span.end } })];
  return { ...finding, source: locate(file, span), fixes: [{ title: `Say ${actual}, as the schema does`, edits }] };
}
