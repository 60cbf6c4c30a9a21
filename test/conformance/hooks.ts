import { readFileSync } from 'node:fs';
import { unique } from '../../src/base/collections';
import type { JsonObject } from '../../src/base/values';
import type { ScannedItem } from '../../src/report/item';
import type { Content } from './request';

/** A report cannot count what a hook prints. It must have a row for it, and that text is left out of the figures. */
const WORD = /HOOKED_\w+/g;
const PRINTED = /(?:<system-reminder>\n)?^.*HOOKED_\w+$\n*(?:<\/system-reminder>\n*)?/gm;

/** Claude Code's declaration of a hook that prints a word of its own, plainly or as JSON. */
export function printingHook(event: string, name: string, asJson = false): JsonObject {
  const word = `HOOKED_${event}_${name}`;
  const output = asJson
    ? JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext: word } })
    : word;
  return { [event]: [{ hooks: [{ type: 'command', command: `echo '${output}'` }] }] };
}

export function printedWords({ texts }: Content): string[] {
  return unique(texts.flatMap((text) => text.match(WORD) ?? []));
}

export function withoutPrinted(content: Content): Content {
  return { ...content, texts: content.texts.map((text) => text.replace(PRINTED, '')) };
}

/** The words of the hooks that have an unmeasured row for the first turn. */
export function expectedWords(items: readonly ScannedItem[]): string[] {
  const words = items.flatMap(({ kind, load, tokens, name, source }) => {
    if (kind !== 'hook' || load !== 'always' || tokens !== null || !source) return [];
    const written = readFileSync(source.path, 'utf8').match(WORD) ?? [];
    return written.filter((word) => word.startsWith(`HOOKED_${name.split(' ')[0]}_`));
  });
  return unique(words);
}
