import { unescape } from 'node:querystring';
import { groupBy } from '../base/collections';
import {
  commandsIn,
  decoded,
  groupOf,
  overlapsOneOf,
  partOf,
  spanOf,
  stringsIn,
  wordOf,
  type Word,
} from './commandLine';
import { isBase64, isPath, isSecretName } from './secrets';

const RUNNER =
  /(^|[\\/])(npx|npm|pnpm|pnpx|yarn|bunx?|deno|node|uvx?|pipx|python[\d.]*|ruby|perl|(ba|z|da)?sh|cmd|pwsh|powershell|env|docker|podman|wsl|sudo|time(out)?|command|nohup|xargs)(\.\w+)?$/i;
const RUNNER_WORD = /^(-|\/[a-z]$|(run|dlx|tool|x|\d+)$)/i;
const SHELL_WORD = /^(exec|export|set|eval|if|then|else|do|\{|!)$/i;
/** Their `-p` is no password. */
const FILE_COMMAND = /^(mkdir|cp|cd|install)$/;
/** A runner's options that name more code to run. */
const CODE_OPTION = /^(--(package|from|with|require|import|loader|entrypoint)|-[cmpr])$/;
const TAKES_VALUE = /^-(?!(y|-yes|m|i|it|q|-rm|-init|-quiet|-)$)/;
const TAKES_SCRIPT = /^(-[a-z]{0,3}c|\/[ck]|-command|eval)$/i;
const INTERPRETER = /(^|[\\/])(node|bun|deno|python[\d.]*|ruby|perl)(\.exe)? (-\S+ )*(-[cep]|--eval|eval)$/i;
const ASSIGNMENT = /^(?:\$env:)?([\w.-]+)=(?=[^=])/;
const DEEPEST_QUOTING = 8;
const NO_ARGUMENT = -1;

/** An address, a file or host name, or a package with a scope or version. */
const LOCATOR = /:\/\/|\.[a-z][a-z\d]{0,4}$|^@[\w.-]+\/|(@[v^~]?|[=>~]=)\d+(\.|$)|@(latest|sha256:)/;
const RELATIVE_PATH = /^[a-z.][\w.:-]*[\\/]/i;
const KEY_PREFIX = /^([sprw]k|gh[opsur]|github_pat|glpat|xox[a-z]|hf|ntn|sbp|tvly|pplx)[-_][\w-]{12,}$|^AIza[\w-]{20}/;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;

const ALSO_SECRET = /((?<!by|com|ask)pass|pwd|(?<![a-z])pw|passcode|creds|(access|account|private|auth)key)$/i;
const NO_SECRET =
  /^-*(no|use|skip|enable|disable)[-_]|(sort|primary|partition|project|cache|public)[-_]?key$|^(OLD)?PWD$/;
const QUOTED = String.raw`"((?:\\.|[^"\\])*)"|'([^']*)'`;
const SCHEME = '(?:(?:bearer|basic|token|api-?key|bot) +)?';
/** In a query, a header, JSON or a line of code. */
const PAIR = new RegExp(
  String.raw`(?<![\w-])([\w-]{1,64})["']?(?: ?[=:] *)(?=${QUOTED}|\[\s*"([^"]*)|${SCHEME}([^\s&;"',{}[\]]{1,4096}))`,
  'dgi',
);
const WHOLE_PAIR = new RegExp(String.raw`^(?:\$env:|\/)?([\w.-]+)(?:=|: *)${SCHEME}(.+)$`, 'dis');
const CONNECTION = /(^|;) *(server|data source|host|driver|database|user id|uid|endpoint)=[^;]*;|; *(server|host)=/i;
const CONNECTION_PAIR = new RegExp(String.raw`(?:^|;)([\w ]+)= *(?:${QUOTED}|\{([^}]*)\}|([^;]*))`, 'dg');
const LOGIN = new RegExp(
  [
    // A database's password is often written without its escapes.
    String.raw`(?:sql\d?|postgres|db|\+srv|rediss?|amqps?):\/\/[^\s/:]{0,256}:(?!\d+[/?])(\S{1,512})@`,
    String.raw`:\/\/[^\s/:]{0,256}:([^\s/]{1,512})@`,
    // A user name that stands alone may be a token.
    String.raw`https?:\/\/([^\s/:@]{1,512})@`,
    String.raw`(?<=^|[\s="'])[\w.-]+:([^\s/]{1,512})@(?!sha256:|latest|[v^~]?\d+(?:\.[\dx]+){0,2}$)`,
    String.raw`:thin:\w+\/(\S{1,512})@`,
  ].join('|'),
  'dg',
);
const VARIABLE = /^(\$(\{[\w:]+\}|[A-Z_][A-Z_\d]*|env:\w+|[\d@*])?|%\w+%)$/;
const EXPANSION = /\$(?:env:|\{)?([a-z_]\w*|\d)|%(\w+)%/gi;
const DEFAULT_VALUE = /\$\{\w+:?[-=]([^}]+)\}/dg;
const PORTS = /^[\d.:]+(\/\w+)?$/;

export interface Secret extends Word {
  /** The option or variable that marks it. */
  readonly name: string;
  /** The variable that holds it, where that is not what marks it. */
  readonly variable?: string;
}

/** What a command line holds, through every level of quoting. */
export interface Reading {
  /** The values that their name or place marks as credentials, whatever they look like. */
  readonly secrets: Secret[];
  /** Variables that stand in such a place. */
  readonly references: Secret[];
  /** The values that are given to variables, each under its variable's name. */
  readonly assignments: Secret[];
  /** The values that are not options, paths, addresses or the names of code. */
  readonly operands: (Word & { readonly isPositional: boolean })[];
  /** The first character of each word that names what runs, or might. An address there may still hold a password. */
  readonly programs: Word[];
  /** Code in another language than a shell's. */
  readonly code: Word[];
}

/** `settings` are the variables that the command starts with. */
export function readArguments(words: readonly string[], settings: Readonly<Record<string, string>> = {}): Reading {
  const reading: Reading = { secrets: [], references: [], assignments: [], operands: [], programs: [], code: [] };
  readCommand(words.map(wordOf), reading, 0);
  for (const [name, value] of Object.entries(settings))
    reading.assignments.push({ ...wordOf(value, NO_ARGUMENT), name });
  followVariables(reading);
  const isPartOfSecret = overlapsOneOf(reading.secrets);
  return { ...reading, operands: reading.operands.filter((word) => !isPartOfSecret(word)) };
}

/** Where the code that runs is named, among the command and its arguments: for a runner, that is its first operand. */
export function programIndex(words: readonly string[]): number {
  return words.findIndex((word, index) => !isPreamble(word, index));
}

/** The operands that only their shape marks as keys. */
export function bareKeysOf({ operands }: Reading): Word[] {
  return operands.filter(({ text }) => looksLikeKey(text) || (isSecretName(text) && /\d{3}/.test(text)));
}

/** Wider than `isSecretName`, which the keys of stored snapshots depend on. */
export function namesSecret(name: string): boolean {
  return (isSecretName(name) || ALSO_SECRET.test(name)) && !NO_SECRET.test(name);
}

/** What a variable holds is a secret if the variable stands in the place of one. */
function followVariables({ secrets, references, assignments }: Reading): void {
  const unfollowed = groupBy(assignments, ({ name }) => name);
  const pending = [...references, ...secrets];
  for (const { name, ...word } of pending) {
    for (const match of word.text.matchAll(DEFAULT_VALUE)) secrets.push({ ...groupOf(word, match), name });
    for (const [, ofShell, ofCmd] of word.text.matchAll(EXPANSION)) {
      const variable = ofShell ?? ofCmd ?? '';
      for (const value of unfollowed.get(variable) ?? []) {
        pending.push({ ...value, name });
        if (value.text !== '' && !VARIABLE.test(value.text)) secrets.push({ ...value, name, variable });
      }
      unfollowed.delete(variable);
    }
  }
}

function isPreamble(word: string, index: number): boolean {
  return (
    (index > 0 && RUNNER_WORD.test(word)) ||
    SHELL_WORD.test(word) ||
    ASSIGNMENT.test(word) ||
    (RUNNER.test(word) && !/\s.*\s|^\w+\s/.test(word))
  );
}

function readCommand(words: readonly Word[], reading: Reading, depth: number): void {
  const texts = words.map(({ text }) => text);
  const program = programIndex(texts);
  // What looks like the first operand may be an option's value, as in "npx -p a -p b". The runner's options then go on.
  const lastOfRunner = texts.findIndex((text, index) => {
    const before = texts[index - 1] ?? '';
    const isScriptFile = /\.([cm]?[jt]s|py|sh)$/.test(text) && !CODE_OPTION.test(before);
    return !isPreamble(text, index) && (!TAKES_VALUE.test(before) || isScriptFile);
  });
  const script = texts.findIndex((text, index) => TAKES_SCRIPT.test(texts[index - 1] ?? '') && /\$\{?\d/.test(text));
  // A string in JSON was noted with its key, before the strings were taken apart.
  const isNoted = overlapsOneOf(words[0]?.argument === NO_ARGUMENT ? reading.secrets : []);
  for (const [index, word] of words.entries()) {
    const before = texts[index - 1] ?? '';
    const isOfRunner = lastOfRunner < 0 || index <= lastOfRunner || FILE_COMMAND.test(texts[program] ?? '');
    const assignment = ASSIGNMENT.exec(word.text);
    const option = assignment?.[1] ?? before;
    if (assignment && !TAKES_SCRIPT.test(before))
      reading.assignments.push({ ...partOf(word, assignment[0].length), name: option });
    // The words after a shell's script are its $0, $1 and so on.
    if (script > 0 && index > script) reading.assignments.push({ ...word, name: String(index - script - 1) });
    const namesCode = index === program || (isOfRunner && CODE_OPTION.test(option));
    const marked = namesCode && CODE_OPTION.test(option) ? undefined : markedBy(before, word, isOfRunner);
    if (namesCode || (isOfRunner && marked)) reading.programs.push(partOf(word, 0, 1));
    if (marked) note(reading, before, marked);
    if (isOfRunner && INTERPRETER.test(texts.slice(Math.max(0, index - 6), index).join(' '))) {
      reading.code.push(word);
      readPairs(word, reading, true);
      readOperands(word, reading, false, isRandom);
    } else if (/[:=]/.test(word.text) || !(marked?.text === word.text || isNoted(word))) {
      readWord(word, before, namesCode, reading, depth);
    }
  }
}

/** The part of a word that the option before it marks as a credential. */
function markedBy(option: string, word: Word, isOfRunner: boolean): Word | undefined {
  const { text } = word;
  if (/^(--|-\w$)/.test(text)) return undefined;
  if (/^(--?|\/)[\w.-]+$/.test(option) && namesSecret(option))
    return partOf(word, /^(bearer|basic|token) +/i.exec(text)?.[0].length ?? 0);
  if (isOfRunner) return undefined;
  if (/^(-[uU]|--(user|login|basic))$/.test(option) && /^[^:/]+:(?!\/\/)/.test(text))
    return partOf(word, text.indexOf(':') + 1);
  if (/^-[pPk]$/.test(option)) return PORTS.test(text) || isLocator(text) || text.startsWith('-') ? undefined : word;
  // MySQL's clients take the password joined to the option.
  return /^-p(?!(ort|ath|rofile|roject|retty|lugin)s?\b|\d{1,5}$).{4}/.test(text) ? partOf(word, 2) : undefined;
}

function readWord(word: Word, before: string, namesCode: boolean, reading: Reading, depth: number): void {
  // In "-v secrets:/run/secrets", the colon joins two places.
  if (depth > DEEPEST_QUOTING || (/^(-v|--volume)$/.test(before) && /^[^\s:=]+:\/[^\s=@]*$/.test(word.text))) return;
  const { text, spans } = word;
  const isScript = TAKES_SCRIPT.test(before) && /[\s;&|]/.test(text) && !/^[[{]\s*"/.test(text);
  const isConnection = !isScript && CONNECTION.test(text);
  const json = isScript ? -1 : (/^([\w.-]+=)?(?=\s*[[{]\s*["{[])/.exec(text)?.[0].length ?? -1);
  const equals = (ASSIGNMENT.exec(text)?.[0].length ?? 0) - 1;
  const isQuotedValue = equals > 0 && spans[equals]?.[1] !== spans[equals + 1]?.[0];
  // Else "TOKEN=a b" may be a script that runs b.
  const isOneValue =
    !/\s/.test(text) || isQuotedValue || /^(-|[\w-]+:)/.test(text) || /^(-e|--env|env|set)$/.test(before);
  const whole = isScript || isConnection || !isOneValue ? null : WHOLE_PAIR.exec(text);
  if (whole?.[1] && namesSecret(whole[1])) {
    note(reading, whole[1], groupOf(word, whole, 2));
    if (/cookie/i.test(whole[1]))
      for (const match of text.matchAll(/=([^;]+)/dg)) note(reading, whole[1], groupOf(word, match));
    if (!/[=:]/.test(whole[2] ?? '')) return;
  }
  if (!isScript) readPairs(word, reading);
  if (isConnection) {
    for (const match of text.matchAll(CONNECTION_PAIR))
      if (namesSecret(match[1]?.toLowerCase() ?? '')) note(reading, match[1] ?? '', groupOf(word, match, 2));
  } else if (json >= 0) {
    readCommand([wordOf('json', NO_ARGUMENT), ...stringsIn(partOf(word, json))], reading, depth + 1);
  } else if (isScript || (/\s/.test(text) && !(isPath(text) && !/\s-|=/.test(text)))) {
    const script = !isScript && isOneValue ? partOf(word, equals + 1) : word;
    for (const command of commandsIn(script)) readCommand(command, reading, depth + 1);
    if (!isScript) readOperands(script, reading, false, isRandom);
  } else {
    if (!namesCode && !isPath(text.slice(equals + 1)))
      readOperands(word, reading, equals < 0 && !TAKES_VALUE.test(before));
    const plain = decoded(word, /(%[\da-f]{2})+/gi, unescape);
    if (plain.text !== text) readPairs(plain, reading);
  }
}

function readPairs(word: Word, reading: Reading, isCode = false): void {
  for (const match of word.text.matchAll(PAIR)) {
    const [, name = '', , , , bare] = match;
    const value = groupOf(word, match, 2);
    // The end of a path or an address's scheme is no name.
    const isPlace = /^([\\/][\w-]+:\/|.?[\w-]+:\/\/)/.test(
      word.text.slice(Math.max(0, match.index - 1), match.index + name.length + 3),
    );
    const isMarked = namesSecret(name) && !(isCode && bare) && !isPlace;
    if (isMarked) note(reading, name, partOf(value, /^(bearer|basic|token) +/i.exec(value.text)?.[0].length ?? 0));
  }
  for (const match of word.text.matchAll(LOGIN)) note(reading, 'password', groupOf(word, match));
  for (const { index, 0: address } of word.text.matchAll(/(?<=https?:\/\/[^\s/?]{1,256})[/?][^\s"'#]*/g))
    for (const { index: at, 0: part } of address.matchAll(/[^/?&=]{20,}/g))
      if (!isLocator(part) && looksLikeKey(part))
        reading.operands.push({ ...partOf(word, index + at, index + at + part.length), isPositional: false });
}

function readOperands(word: Word, reading: Reading, isPositional: boolean, admits?: (text: string) => boolean): void {
  for (const { index, 0: part } of word.text.matchAll(/[^\s"',{}[\]]+/g)) {
    const value = partOf(word, index + (ASSIGNMENT.exec(part)?.[0].length ?? 0), index + part.length);
    const { text } = value;
    if (isPreamble(text, 1) || isLocator(text) || (admits && !text.split(/[^a-z\d]/i).some(admits))) continue;
    reading.operands.push({ ...value, isPositional: isPositional && part === word.text });
  }
}

function note(reading: Reading, name: string, value: Word): void {
  const [start, end] = spanOf(value);
  if (VARIABLE.test(value.text)) reading.references.push({ ...value, name });
  else if (start < end) reading.secrets.push({ ...value, name });
}

function isLocator(value: string): boolean {
  return isPath(value) || LOCATOR.test(value) || (RELATIVE_PATH.test(value) && !isBase64(value));
}

function looksLikeKey(text: string): boolean {
  return KEY_PREFIX.test(text) || UUID.test(text) || text.split(/[^a-z\d]/i).some(isRandom);
}

/** Words, also in camel case, fall into a few pieces of middling length. A key has many short ones, or a very long one. */
function isRandom(run: string): boolean {
  const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  if (pieces.some((piece) => piece.length >= 24)) return true;
  if (!/[a-z]/i.test(run) || run.length < 8) return false;
  const isChoppy = pieces.length >= 5 && run.length / pieces.length < 3;
  return isChoppy || (run.length >= 16 && run.replace(/\D/g, '').length >= (/[a-z]/.test(run) ? 3 : 1));
}
