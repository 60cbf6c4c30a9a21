import { memoByObject } from '../base/memo';
import { asObject, asStrings, type JsonObject } from '../base/values';
import type { TextFile } from '../files/tree';
import type { DataDocument } from './document';
import { parseFlatYaml } from './flatYaml';
import { inLineEndsOf, restOfLine, type Problem, type Span } from './text';
import { parseYamlPart } from './yaml';

interface FrontMatter {
  /** The YAML between the fences; absent when the file has none. */
  readonly block?: Span;
  readonly bodyStart: number;
  /** Why a strict YAML reader rejects the block. */
  readonly problem?: Problem;
  /** What a strict reader sees: nothing when there is a problem. */
  readonly strict: JsonObject;
  /** What a reader sees that quotes awkward one-line values and tries again; absent when that fails too. */
  readonly repaired?: JsonObject;
  /** A top-level field, also in broken YAML. */
  valueSpan(key: string): Span | undefined;
  keySpan(key: string): Span | undefined;
}

export function frontMatterBlock(text: string): { block: Span; bodyStart: number } | undefined {
  const opening = /^---[ \t]*\r?\n/.exec(text);
  if (!opening) return undefined;
  const fence = /^---[ \t]*(\r?\n|$)/gm;
  fence.lastIndex = opening[0].length;
  const closing = fence.exec(text);
  return closing ? { block: { start: opening[0].length, end: closing.index }, bodyStart: fence.lastIndex } : undefined;
}

export const parseFrontMatter = memoByObject((file: TextFile): FrontMatter => {
  const found = frontMatterBlock(file.text);
  if (!found) return { bodyStart: 0, strict: {}, repaired: {}, valueSpan: () => undefined, keySpan: () => undefined };
  const yaml = file.text.slice(found.block.start, found.block.end);
  const document = parseFlatYaml(file, yaml, found.block.start) ?? parseYamlPart(file, yaml, found.block.start);
  const strict = asObject(document.value);
  if (!document.problem) {
    return {
      ...found,
      strict,
      repaired: strict,
      valueSpan: (key) => document.valueSpan([key]),
      keySpan: (key) => document.keySpan([key]),
    };
  }
  const retried: DataDocument = parseYamlPart(file, quoteAwkwardValues(yaml), found.block.start, false);
  const fieldAt = (key: string): RegExpExecArray | null => new RegExp(`^${key}:[ \\t]*`, 'm').exec(yaml);
  return {
    ...found,
    strict,
    problem: document.problem,
    repaired: retried.problem ? undefined : asObject(retried.value),
    keySpan(key): Span | undefined {
      const field = fieldAt(key);
      return field
        ? { start: found.block.start + field.index, end: found.block.start + field.index + key.length }
        : undefined;
    },
    valueSpan(key): Span | undefined {
      const field = fieldAt(key);
      return field ? restOfLine(file.text, found.block.start + field.index + field[0].length) : undefined;
    },
  };
});

/** The globs that a rule or skill names, under any agent's key. */
export function declaredGlobs(file: TextFile): string[] {
  const { paths, globs, applyTo } = parseFrontMatter(file).repaired ?? {};
  const lists = [paths, globs, applyTo].flatMap(asStrings);
  return lists.flatMap((list) => list.split(/,(?![^{]*\})/).map((glob) => glob.trim())).filter(Boolean);
}

/** As lenient readers do it: they take the rest of an awkward line for its value, a comment too. */
function quoteAwkwardValues(yaml: string): string {
  return yaml.replace(/^([\w-]+:[ \t]+)(\S.*)$/gm, (line: string, key: string, written: string) => {
    const value = written.trimEnd();
    const isWellFormed = /^(".*"|'.*'|[|>][+\d-]*|\[[^[\]*]*\])$/.test(value);
    return isWellFormed || !/^[{[*&!|>%@`]|: |:$/.test(value) ? line : key + JSON.stringify(value);
  });
}

/** Applies a YAML edit to the front matter, adding one if the file has none. */
export function editFrontMatter(text: string, edit: (yaml: string) => string): string {
  const found = frontMatterBlock(text);
  if (!found) return inLineEndsOf(text, `---\n${edit('')}---\n\n`) + text;
  return (
    text.slice(0, found.block.start) +
    inLineEndsOf(text, edit(text.slice(found.block.start, found.block.end))) +
    text.slice(found.block.end)
  );
}
