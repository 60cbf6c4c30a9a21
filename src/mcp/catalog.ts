import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { uniqueBy } from '../base/collections';
import { asArray, asObject, asString, asStrings, isObject, valueAt } from '../base/values';
import { listOf, plural } from '../base/wording';
import { readToolList } from '../formats/toolDefinitions';
import type { Catalog } from './definition';

/** A catalog from a `tools/list` result or a list of tools. Entries that cannot be used become notes. */
export function catalogOfListing(value: unknown): Catalog {
  const list = readToolList(value);
  if ('problem' in list) throw new InputError(list.problem);
  const listing = asObject(valueAt(value, ['result']) ?? value);
  const { firstPageSize, hasResources, listsNoResource } = listing;
  const tools = uniqueBy(list.tools, ({ definition }) => definition.name).map(({ definition }) => definition);
  const notes = asStrings(listing.notes);
  const repeats = list.tools.length - tools.length;
  if (repeats > 0) notes.push(`Left out ${plural(repeats, 'repeated tool name')}.`);
  if (list.skipped.length > 0) notes.push(`Left out: ${listOf(list.skipped)}.`);
  return {
    tools,
    instructions: list.instructions ?? asString(listing.instructions),
    hasResources: hasResources === true,
    ...(typeof firstPageSize === 'number' && { firstPageSize }),
    ...(listsNoResource === true && { listsNoResource }),
    prompts: promptsOf(listing.prompts),
    notes,
  };
}

/** A catalog that we stored, or `undefined` if any part of it has the wrong type. */
export function parseCatalog(value: unknown): Catalog | undefined {
  if (!isObject(value)) return undefined;
  const wellTyped =
    isOptionalText(value.instructions) &&
    typeof value.hasResources === 'boolean' &&
    isListOf(value.notes, (note) => typeof note === 'string') &&
    isListOf(value.prompts, isNamed) &&
    isListOf(value.tools, (tool) => isNamed(tool) && isObject(asObject(tool).inputSchema));
  const catalog = wellTyped && asArray(value.tools).length <= LIMITS.tools ? catalogOfListing(value) : undefined;
  // A new note says that an entry was left out.
  return catalog?.notes.length === asArray(value.notes).length ? catalog : undefined;
}

export function isOptionalText(value: unknown): value is string | undefined {
  return value === undefined || typeof value === 'string';
}

function isListOf(value: unknown, isEntry: (entry: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every(isEntry);
}

function isNamed(value: unknown): boolean {
  return isObject(value) && typeof value.name === 'string' && isOptionalText(value.description);
}

function promptsOf(value: unknown): Catalog['prompts'] {
  const prompts = asArray(value)
    .map(asObject)
    .flatMap(({ name, description }) =>
      typeof name === 'string' ? [{ name, description: asString(description) }] : [],
    );
  return uniqueBy(prompts, ({ name }) => name);
}
