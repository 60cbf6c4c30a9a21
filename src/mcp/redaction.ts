import { isObject } from '../base/values';
import { bareKeysOf, operandsOf } from './arguments';
import type { Catalog, Measurement, ServerDefinition } from './definition';
import { credentialsOf, isPath, maskerOf, settingsOf } from './secrets';

const SWITCH = /^(true|false|null|none|\d{1,5}|.{0,3})$/i;
const PLAIN_WORD = /^([A-Z]?[a-z]{1,12}|[A-Z]{1,12})$/;
/** Such as `python3.12` or `gpt-4o-mini`. */
const JOINED_NAME = /^[a-z\d]+([._:-][a-z\d]+)+$/;
const PLAIN_PART = /^(\p{L}{0,14}|v?\d{1,5})$/u;

/** For errors and logs: hides every credential, every configured or expanded value but paths and switches, and odd arguments. */
export function redactFailure(server: ServerDefinition, text: string, tokens: readonly string[] = []): string {
  const values = [...credentialsOf(server), ...configuredValues(server), ...oddArguments(server), ...tokens];
  return maskerOf(values.filter((value) => !SWITCH.test(value)))(text);
}

/** Spares values that read as ordinary words: a password of `postgres` must not rewrite every description. */
export function redactCatalog(server: ServerDefinition, catalog: Catalog, tokens: readonly string[] = []): Catalog {
  const secrets = [
    ...credentialsOf(server).filter((value) => !PLAIN_WORD.test(value)),
    ...configuredValues(server).filter((value) => !readsAsWords(value)),
    ...bareKeysOf(server.launch),
    ...tokens,
  ].filter((value) => !SWITCH.test(value));
  return maskCatalog(catalog, secrets);
}

/** What an earlier release stored may hold a key that was given as an argument. */
export function redactStored(server: ServerDefinition, measurement: Measurement): Measurement {
  const odd = oddArguments(server);
  if (odd.length === 0) return measurement;
  const { catalog, failure } = measurement;
  return {
    ...measurement,
    ...(catalog && { catalog: maskCatalog(catalog, bareKeysOf(server.declared)) }),
    ...(failure && { failure: maskerOf(odd)(failure) }),
  };
}

/** A password has no shape of its own, and an error loses little by hiding what is no word. */
function oddArguments({ launch }: ServerDefinition): string[] {
  const odd = operandsOf(launch).filter(
    (value) => value.length >= 8 && /\p{L}/u.test(value) && !readsAsWords(value) && !JOINED_NAME.test(value),
  );
  return [...bareKeysOf(launch), ...odd];
}

function maskCatalog(catalog: Catalog, secrets: readonly string[]): Catalog {
  if (secrets.length === 0) return catalog;
  const mask = maskerOf(secrets);
  // Our own field names stay, whatever a secret happens to spell.
  const maskFields = <T extends object>(record: T): T =>
    Object.fromEntries(Object.entries(record).map(([field, value]) => [field, mapTexts(value, mask)])) as T;
  const { tools, prompts, ...rest } = catalog;
  return { ...maskFields(rest), tools: tools.map(maskFields), prompts: prompts.map(maskFields) };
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
