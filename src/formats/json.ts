import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { LIMITS } from '../base/limits';
import { lazy, memoByObject } from '../base/memo';
import { isDeeperThan, type KeyPath } from '../base/values';
import type { TextFile } from '../files/tree';
import { brokenDocument, TOO_DEEP, type DataDocument } from './document';
import type { Span } from './text';

/** Clients differ: some take comments and trailing commas, some only comments, some neither. */
export type JsonDialect = 'json' | 'json-with-comments' | 'jsonc';

const readers: Record<JsonDialect, (file: TextFile) => DataDocument> = {
  json: memoByObject((file) => read(file, 'json')),
  'json-with-comments': memoByObject((file) => read(file, 'json-with-comments')),
  jsonc: memoByObject((file) => read(file, 'jsonc')),
};

export function parseJson(file: TextFile, dialect: JsonDialect): DataDocument {
  return readers[dialect](file);
}

function read(file: TextFile, dialect: JsonDialect): DataDocument {
  if (file.utf16Text !== undefined) return brokenDocument(file, 'it is saved as UTF-16, not UTF-8');
  const errors: ParseError[] = [];
  const options = {
    disallowComments: dialect === 'json',
    allowTrailingComma: dialect === 'jsonc',
    allowEmptyContent: true,
  };
  // Most files are plain JSON, and most ranges are never asked for.
  const root = lazy(() => parseTree(file.text, errors, options));
  let value = tryParseJson(file.text);
  if (value === undefined) {
    try {
      const node = root();
      if (errors[0]) return brokenDocument(file, explain(file.text, errors[0]), errors[0].offset);
      // The copy gives the library's objects their prototype.
      value = node && structuredClone<unknown>(getNodeValue(node));
    } catch {
      // The parser only throws when it runs out of stack.
      return brokenDocument(file, TOO_DEEP);
    }
  }
  if (isDeeperThan(value, LIMITS.nesting)) return brokenDocument(file, TOO_DEEP);
  return {
    file,
    value,
    valueSpan: (keys) => spanOf(findNode(root(), keys)),
    keySpan(keys): Span | undefined {
      const node = findNode(root(), keys);
      return spanOf(node?.parent?.type === 'property' ? node.parent.children?.[0] : node);
    },
  };
}

export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text) as unknown;
  } catch {
    return undefined;
  }
}

/** Of two equal keys the last one counts, as in `JSON.parse`. */
export function findNode(root: Node | undefined, keys: KeyPath): Node | undefined {
  let node = root;
  for (const key of keys) {
    if (node?.type === 'array') node = node.children?.[Number(key)];
    else node = node?.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  }
  return node;
}

function spanOf(node: Node | undefined): Span | undefined {
  return node && { start: node.offset, end: node.offset + node.length };
}

function explain(text: string, error: ParseError): string {
  const code = printParseErrorCode(error.error);
  if (code === 'InvalidCommentToken') return 'it has a comment, which strict JSON does not allow';
  if (/[}\]]/.test(text.charAt(error.offset)) && text.slice(0, error.offset).trimEnd().endsWith(','))
    return 'it has a trailing comma';
  return `it is not valid JSON (${code.replace(/\B[A-Z]/g, ' $&').toLowerCase()})`;
}
