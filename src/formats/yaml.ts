import { isMap, isNode, isScalar, parseDocument, type Document, type Node, type Pair } from 'yaml';
import { messageOf } from '../base/errors';
import { LIMITS } from '../base/limits';
import { memoByObject } from '../base/memo';
import { couldExhaustStack, withinLimits } from '../base/timeLimit';
import { isDeeperThan, type KeyPath } from '../base/values';
import type { TextFile } from '../files/tree';
import { brokenDocument, TOO_COMPLEX, TOO_DEEP, type DataDocument } from './document';
import type { Span } from './text';

export const parseYaml = memoByObject((file: TextFile) => parseYamlPart(file, file.text, 0));

/** Reads YAML that starts at `offset` of its file. */
export function parseYamlPart(file: TextFile, text: string, offset: number, uniqueKeys = true): DataDocument {
  if (text.length > LIMITS.yamlBytes)
    return brokenDocument(file, `its YAML is larger than ${LIMITS.yamlBytes / 2 ** 20} MiB`);
  const document = withinLimits(text, () =>
    parseDocument(text, { prettyErrors: false, logLevel: 'error', merge: true, uniqueKeys }),
  );
  if (!document) return brokenDocument(file, couldExhaustStack(text) ? TOO_DEEP : TOO_COMPLEX, offset);
  const [error] = document.errors;
  if (error?.code === 'RESOURCE_EXHAUSTION') return brokenDocument(file, TOO_DEEP, offset);
  if (error) return brokenDocument(file, `it is not valid YAML (${error.message})`, offset + error.pos[0]);
  let value: unknown;
  try {
    value = document.toJS();
  } catch (failure) {
    // Unknown aliases, and the library's guard against alias bombs.
    return brokenDocument(file, `it is not valid YAML (${messageOf(failure)})`, offset);
  }
  if (isDeeperThan(value, LIMITS.nesting)) return brokenDocument(file, TOO_DEEP, offset);
  const spanOf = (node: unknown): Span | undefined =>
    isNode(node) && node.range ? { start: offset + node.range[0], end: offset + node.range[1] } : undefined;
  return {
    file,
    value,
    valueSpan: (keys) => spanOf(yamlNodeAt(document, keys)),
    keySpan: (keys) => spanOf(yamlPairAt(document, keys)?.key ?? yamlNodeAt(document, keys)),
  };
}

export function yamlNodeAt(document: Document, keys: KeyPath): Node | undefined {
  const node = keys.length === 0 ? document.contents : document.getIn(keys, true);
  return isNode(node) ? node : undefined;
}

export function yamlPairAt(document: Document, keys: KeyPath): Pair | undefined {
  const parent = yamlNodeAt(document, keys.slice(0, -1));
  return isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === keys.at(-1)) : undefined;
}
