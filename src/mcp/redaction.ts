import { unescape } from 'node:querystring';
import { isDeepStrictEqual } from 'node:util';
import { unique } from '../base/collections';
import { memoByObject } from '../base/memo';
import { asObject, isObject } from '../base/values';
import { bareKeysOf, readArguments } from './arguments';
import { spanOf } from './commandLine';
import type { Catalog, Launch, Measurement, ServerDefinition } from './definition';
import { credentialsOf, HIDDEN, isPath, maskerOf, settingsOf, wordsOf } from './secrets';

const SWITCH = /^(true|false|null|none|\d{1,5}|.{0,3})$/i;
const PLAIN_WORD = /^([A-Z]?[a-z]{1,12}|[A-Z]{1,12})$/;
/** Such as `python3.12` or `gpt-4o-mini`. */
const JOINED_NAME = /^[a-z\d]+([._:-][a-z\d]+)+$/;
const PLAIN_PART = /^(\p{L}{0,14}|v?\d{1,5})$/u;
/** What servers say anyway, and what people put for a password that protects nothing. */
const STOCK_WORD =
  /^(pass|password|secret|token|admin|root|user|guest|test|demo|example|default|local|development|production|public|read|readonly|write|query|search|data|database|table|file|server|serve|start|stdio|http|oauth|basic|bearer|auto|postgres|mysql|redis|mongo|oracle|elastic)s?$/i;
/** What stands before a value that is quoted as a credential, and not used as a word. */
const LEAD_IN =
  /((pass(word|wd)?|pwd|secret|token|key|auth)(["']?\s?[=:]\s?["']?| ["'])|(^|\s)--?[\w-]*(pass\w*|pwd|secret|token|key|\b[pk]) ?|Bearer )$/i;

type Mask = (text: string) => string;

/** The values to hide, from a launch's arguments or address and from its settings. */
const valuesOf = memoByObject((launch: Launch) => {
  const words = wordsOf(launch);
  const reading = readArguments(words, settingsOf(launch));
  const assignments = Object.entries(settingsOf(launch)).flatMap((entry) => ['-e', entry.join('=')]);
  const settings = readArguments(['env', ...assignments]);
  const marked = [
    ...reading.secrets.flatMap((secret) => [secret.text, words[secret.argument]?.slice(...spanOf(secret)) ?? '']),
    ...settings.secrets.map(({ text }) => text),
  ];
  const texts = reading.operands.map(({ text }) => text);
  const odd = texts.filter(
    (text) => text.length >= 8 && /\p{L}/u.test(text) && !readsAsWords(text) && !JOINED_NAME.test(text),
  );
  const loose = reading.operands.filter(({ isPositional }) => isPositional).map(({ text }) => text);
  return {
    marked: unique(marked.flatMap((value) => [value, unescape(value), unescape(value.replaceAll('+', ' '))])),
    shaped: [...bareKeysOf(reading).map(({ text }) => text), ...odd.filter((text) => /^[^*?|]*\d[^*?|]*$/.test(text))],
    // A password has no shape of its own, and an error loses little by hiding what might be one.
    possible: [...odd, ...loose.filter((text) => /^[\p{L}-]{5,}\p{L}\d*$/u.test(text) && !STOCK_WORD.test(text))],
  };
});

/** For errors and logs: hides every credential, every configured or expanded value but paths and switches, and odd arguments. */
export function redactFailure(server: ServerDefinition, text: string, tokens: readonly string[] = []): string {
  return failureMask(server, [...credentialsOf(server), ...configuredValues(server), ...tokens])(text);
}

/** Of the values that nothing marks as credentials, it spares those that read as words. */
export function redactCatalog(server: ServerDefinition, catalog: Catalog, tokens: readonly string[] = []): Catalog {
  return maskCatalog(server, catalog, [
    ...credentialsOf(server).filter((value) => !PLAIN_WORD.test(value)),
    ...configuredValues(server).filter((value) => !readsAsWords(value)),
    ...tokens,
  ]);
}

/** What an earlier release stored may hold a key that was given as an argument. */
export function redactStored(server: ServerDefinition, measurement: Measurement): Measurement {
  const { catalog, failure } = measurement;
  const masked = catalog && maskCatalog(server, catalog, []);
  if (masked === catalog && !failure) return measurement;
  return {
    ...measurement,
    ...(masked && { catalog: masked }),
    ...(failure && { failure: failureMask(server, [])(failure) }),
  };
}

function failureMask({ launch }: ServerDefinition, others: readonly string[]): Mask {
  const { marked, shaped, possible } = valuesOf(launch);
  return maskOf([...marked, ...shaped, ...possible, ...others], marked, (value) => SWITCH.test(value));
}

/** An ordinary value is hidden only where it is quoted as a credential. */
function maskOf(values: readonly string[], marked: readonly string[], isOrdinary: (value: string) => boolean): Mask {
  const everywhere = maskerOf(values.filter((value) => !isOrdinary(value)));
  const inPlace = marked.filter(
    (value) => value.trim() !== '' && !/^(true|false|null|none)$/i.test(value) && isOrdinary(value),
  );
  return (text) => inPlace.reduce(hideQuoted, everywhere(text));
}

function hideQuoted(text: string, value: string): string {
  return text.replaceAll(value, (_, at: number) => {
    const [before, after] = [text.slice(Math.max(0, at - 40), at), text.charAt(at + value.length)];
    const isQuoted = (before.endsWith(':') && after === '@') || (LEAD_IN.test(before) && !/[\w›]/.test(after));
    return isQuoted ? HIDDEN : value;
  });
}

/** A password of `postgres` must not rewrite every description, nor a tool's name. */
function ordinaryFor({ name, launch }: ServerDefinition, { tools }: Catalog): (value: string) => boolean {
  const names = tools.flatMap((tool) => [tool.name, ...Object.keys(asObject(tool.inputSchema.properties))]);
  const vocabulary = new Set([name, ...names].flatMap((text) => text.toLowerCase().split(/[^a-z\d]+/)));
  const schemes = wordsOf(launch).flatMap((word) => word.match(/\b\w+(?=:\/\/)/g) ?? []);
  return (value) =>
    SWITCH.test(value) ||
    STOCK_WORD.test(value) ||
    schemes.includes(value) ||
    (/^[a-z]+\d?[a-z]?$/i.test(value) && vocabulary.has(value.toLowerCase()));
}

function maskCatalog(server: ServerDefinition, catalog: Catalog, others: readonly string[]): Catalog {
  const { marked, shaped } = valuesOf(server.launch);
  const values = [...marked, ...shaped, ...others];
  if (values.length === 0) return catalog;
  const mask = maskOf(values, marked, ordinaryFor(server, catalog));
  // Our own field names stay, whatever a secret happens to spell.
  const maskFields = <T extends object>(record: T): T =>
    Object.fromEntries(Object.entries(record).map(([field, value]) => [field, mapTexts(value, mask)])) as T;
  const { tools, prompts, ...rest } = catalog;
  const masked = { ...maskFields(rest), tools: tools.map(maskFields), prompts: prompts.map(maskFields) };
  // Counts are remembered by the catalog's identity.
  return isDeepStrictEqual(masked, catalog) ? catalog : masked;
}

function configuredValues({ launch, expandedValues }: ServerDefinition): string[] {
  return [...Object.values(settingsOf(launch)), ...expandedValues].filter((value) => !isPathList(value));
}

function isPathList(value: string): boolean {
  return isPath(value) || value.split(/[:;]/).some((entry) => /^\/\w/.test(entry) && isPath(entry));
}

function readsAsWords(value: string): boolean {
  return value.split(/[\s_.,:/\\@-]/).every((part) => PLAIN_PART.test(part));
}

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((entry) => mapTexts(entry, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [change(key), mapTexts(entry, change)]));
}
