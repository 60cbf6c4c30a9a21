import { fileOfText, type TextFile } from '../files/tree';
import { frontMatterBlock, parseFrontMatter } from './frontMatter';
import { difference, replaceSpans, type Replacement } from './text';
import { parseYaml } from './yaml';

/** A field or a list entry whose value ends on its line. */
const ONE_LINE_VALUE = /^([\w-]+:[ \t]+|[ \t]*- +)([^\s#].*)$(?!\r?\n[ \t]+(?!- |#)\S)/gm;
const BLOCK_SCALAR = /^[\w-]+:[ \t]+[|>][+\d-]*[ \t]*(?:#.*)?(?:\r?\n(?:[ \t].*)?$)*/gm;

function isValid(yaml: string): boolean {
  return !parseYaml(fileOfText('', yaml)).problem;
}

function quoted(value: string): string {
  const entries = /^\[([^[\]"']*)\]$/.exec(value)?.[1]?.split(/,(?![^{]*\})/);
  return entries ? `[${entries.map((entry) => JSON.stringify(entry.trim())).join(', ')}]` : JSON.stringify(value);
}

/** Puts quotes around the values that YAML rejects. Every valid value stays as it is, and a comment stays one. */
export function withQuotes(yaml: string): string {
  const blocks = [...yaml.matchAll(BLOCK_SCALAR)];
  const anchors = new Set(yaml.match(/(?<=\s&)[\w-]+/g));
  return yaml.replace(ONE_LINE_VALUE, (line: string, key: string, rest: string, offset: number) => {
    const value = (rest.split(/[ \t]#[ \t]/, 1)[0] ?? '').trimEnd();
    const isText = blocks.some(({ index, 0: block }) => index <= offset && offset < index + block.length);
    const isAlias = value.startsWith('*') && anchors.has(value.slice(1));
    return isText || isAlias || isValid(line.trimStart()) ? line : key + quoted(value) + rest.slice(value.length);
  });
}

/** The one edit that makes `change` and leaves the front matter valid, if quotes are all that it lacks. */
export function validFrontMatter(file: TextFile, change?: Replacement): Replacement | undefined {
  const changed = replaceSpans(file.text, change ? [change] : []);
  const block = frontMatterBlock(changed)?.block;
  if (!block) return undefined;
  const text = replaceSpans(changed, [{ ...block, text: withQuotes(changed.slice(block.start, block.end)) }]);
  return text === file.text || parseFrontMatter({ ...file, text }).problem ? undefined : difference(file.text, text);
}
