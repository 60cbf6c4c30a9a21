import { getStaticTOMLValue, ParseError, parseTOML, type AST } from 'toml-eslint-parser';
import { LIMITS } from '../base/limits';
import { memoByObject } from '../base/memo';
import { withinLimits } from '../base/timeLimit';
import { isDeeperThan, type KeyPath } from '../base/values';
import type { TextFile } from '../files/tree';
import { brokenDocument, TOO_COMPLEX, TOO_DEEP, type DataDocument } from './document';
import type { Span } from './text';

export interface TomlEntry {
  readonly keys: KeyPath;
  readonly node: AST.TOMLTable | AST.TOMLKeyValue;
}

export const parseToml = memoByObject((file: TextFile): DataDocument => {
  if (!file.validUtf8) return brokenDocument(file, 'it is not saved as UTF-8');
  try {
    const parsed = withinLimits(file.text, () => {
      const program = parseTOML(file.text, { tomlVersion: '1.1' });
      return { value: tomlValue(program.body[0]), entries: tomlEntries(program) };
    });
    if (!parsed) return brokenDocument(file, TOO_COMPLEX);
    if (isDeeperThan(parsed.value, LIMITS.nesting)) return brokenDocument(file, TOO_DEEP);
    const find = (keys: KeyPath): TomlEntry['node'] | undefined =>
      parsed.entries.find((entry) => startsWithKeys(entry.keys, keys))?.node;
    const spanOf = (node: AST.TOMLNode | undefined): Span | undefined =>
      node && { start: node.range[0], end: node.range[1] };
    return {
      file,
      value: parsed.value,
      keySpan: (keys) => spanOf(find(keys)?.key),
      valueSpan(keys): Span | undefined {
        const node = find(keys);
        return spanOf(node?.type === 'TOMLKeyValue' ? node.value : node);
      },
    };
  } catch (error) {
    if (error instanceof ParseError)
      return brokenDocument(file, `it is not valid TOML (${error.message})`, error.index);
    throw error;
  }
});

export function startsWithKeys(keys: KeyPath, prefix: KeyPath): boolean {
  return prefix.every((key, index) => keys[index] === key);
}

/** Every table and pair with its full key path, in the order written. */
export function tomlEntries(program: AST.TOMLProgram): TomlEntry[] {
  const entriesOf = (node: TomlEntry['node'], parent: KeyPath): TomlEntry[] => {
    const keys = node.type === 'TOMLTable' ? node.resolvedKey : [...parent, ...getStaticTOMLValue(node.key)];
    const children =
      node.type === 'TOMLTable' ? node.body : node.value.type === 'TOMLInlineTable' ? node.value.body : [];
    return [{ keys, node }, ...children.flatMap((child) => entriesOf(child, keys))];
  };
  return program.body[0].body.flatMap((node) => entriesOf(node, []));
}

/** The library's own conversion follows `__proto__` and `constructor`, so a file could change every object. */
export function tomlValue(node: AST.TOMLTopLevelTable | AST.TOMLContentNode): unknown {
  if (node.type === 'TOMLValue') return node.value;
  if (node.type === 'TOMLArray') return node.elements.map(tomlValue);
  const table = {};
  const addPair = (parent: KeyPath, pair: AST.TOMLKeyValue): void =>
    place(table, [...parent, ...getStaticTOMLValue(pair.key)], tomlValue(pair.value));
  for (const child of node.body) {
    if (child.type === 'TOMLKeyValue') addPair([], child);
    else {
      place(table, child.resolvedKey, {});
      for (const pair of child.body) addPair(child.resolvedKey, pair);
    }
  }
  return table;
}

/** Creates what is missing along the keys, and leaves what is there. */
function place(container: object, [key, ...rest]: KeyPath, leaf: unknown): void {
  if (key === undefined) return;
  if (!Object.hasOwn(container, key)) {
    const value = rest.length === 0 ? leaf : typeof rest[0] === 'number' ? [] : {};
    Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
  }
  place(Reflect.get(container, key) as object, rest, leaf);
}
