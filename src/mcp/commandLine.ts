/** Text from one argument, less its quoting. */
export interface Word {
  readonly text: string;
  /** The index of that argument. */
  readonly argument: number;
  /** For each character, where its spelling starts and ends in the argument. */
  readonly spans: readonly (readonly [number, number])[];
}

/** No system starts a program with a longer argument. */
const LONGEST_ARGUMENT = 1 << 18;
const SHELL_TOKEN = /((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\^[&|<>]|[^\s;&|()<>])+)|[;&|(\n]/gs;
const CONTINUATION = /^(\\\n)+$/;
const SHELL_QUOTING = /\$?'([^']*)'|"((?:\\.|[^"\\])*)"|\\\n|\\(\W)|\^([&|<>])/dgs;

export function wordOf(written: string, argument: number): Word {
  const text = written.slice(0, LONGEST_ARGUMENT);
  return { text, argument, spans: Array.from({ length: text.length }, (_, at) => [at, at + 1]) };
}

export function partOf({ text, argument, spans }: Word, start: number, end?: number): Word {
  return { text: text.slice(start, end), argument, spans: spans.slice(start, end) };
}

/** The first group that took part in the match. The pattern needs the `d` flag. */
export function groupOf(word: Word, match: RegExpExecArray, from = 1): Word {
  const [start, end] = match.indices?.slice(from).find(Boolean) ?? [0, 0];
  return partOf(word, start, end);
}

/** Where the word is spelt in its argument. */
export function spanOf({ spans }: Word): [number, number] {
  return [spans[0]?.[0] ?? 0, spans.at(-1)?.[1] ?? 0];
}

/** Tells whether a word shares a character with one of these. */
export function overlapsOneOf(words: readonly Word[]): (word: Word) => boolean {
  const places = ({ argument, spans }: Word): string[] => spans.map(([start]) => `${argument} ${start}`);
  const taken = new Set(words.flatMap(places));
  return (word) => taken.size > 0 && places(word).some((place) => taken.has(place));
}

/** The commands of a script, each as its words. It reads what sh, cmd and PowerShell have in common. */
export function commandsIn(script: Word): Word[][] {
  const commands: Word[][] = [[]];
  for (const { index, 1: written } of script.text.matchAll(SHELL_TOKEN)) {
    if (!written) commands.push([]);
    else if (!CONTINUATION.test(written))
      commands.at(-1)?.push(unquoted(partOf(script, index, index + written.length)));
  }
  return commands;
}

export function stringsIn(json: Word): Word[] {
  return [...json.text.matchAll(/"((?:\\.|[^"\\])*)"?/dgs)].map((match) => unescaped(groupOf(json, match)));
}

/** Each run of escapes becomes what `decode` makes of it. */
export function decoded(word: Word, escapes: RegExp, decode: (written: string) => string): Word {
  return rewritten(word, escapes, ({ index, 0: written }) => {
    const [text, span] = [decode(written), spanOf(partOf(word, index, index + written.length))];
    return { ...word, text, spans: Array.from({ length: text.length }, () => span) };
  });
}

function unquoted(word: Word): Word {
  return rewritten(word, SHELL_QUOTING, (match) => (match[2] ? unescaped(groupOf(word, match)) : groupOf(word, match)));
}

function unescaped(word: Word): Word {
  return decoded(word, /\\["\\$`/\n]/g, (written) => written.slice(1).trim());
}

function rewritten(word: Word, pattern: RegExp, replace: (match: RegExpExecArray) => Word): Word {
  const parts: Word[] = [];
  let end = 0;
  for (const match of word.text.matchAll(pattern)) {
    parts.push(partOf(word, end, match.index), replace(match));
    end = match.index + match[0].length;
  }
  parts.push(partOf(word, end));
  return { ...word, text: parts.map(({ text }) => text).join(''), spans: parts.flatMap(({ spans }) => spans) };
}
