import { unescape } from 'node:querystring';
import { unique } from '../base/collections';
import type { Environment } from '../files/environment';
import type { Launch, ServerDefinition } from './definition';

export const HIDDEN = '‹hidden›';

const SECRET_WORD =
  /(token|secret|passw(or)?d|passphrase|credentials?|apikey|cookie|authorization)s?(?![a-z])|(?<![a-z])(key|pass|pat|auth|sig|signature|jwt|bearer|dsn)(?![a-z])|_pwd/;
const ABOUT_A_SECRET = /[-_](file|path|dir|sock|url|uri|type|mode|method|command|cmd|helper|limit)$|(^|[-_])max[-_]/;

export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words);
}

export function isBase64(value: string): boolean {
  return /^[A-Za-z\d+/]{24,}=*$/.test(value) && /[a-z][A-Z]/.test(value) && /[\d+=]/.test(value);
}

export function isPath(value: string): boolean {
  return /^(~?\/|\.{1,2}([\\/]|$)|[a-z]:[\\/]|\\\\|\/\/)/i.test(value) && !isBase64(value);
}

/** Long and made by a machine, as keys are. */
function looksGenerated(value: string): boolean {
  const runs = /^[\w+/=.~:-]+$/.test(value) && !isPath(value) ? value.split(/[/.:]/) : [];
  return runs.some((run) => run.length >= 20 && /[a-z]/i.test(run) && /\d[a-z]+\d/i.test(run));
}

export function settingsOf(launch: Launch): Readonly<Record<string, string>> {
  return launch.transport === 'stdio' ? launch.env : launch.headers;
}

export function wordsOf(launch: Launch): readonly string[] {
  return launch.transport === 'stdio' ? [launch.command, ...launch.args] : [launch.url];
}

/** The values that their name, place or shape marks as credentials. Stored snapshots are keyed by what this finds. */
export function credentialsOf({ launch, inheritedEnv, expandedValues }: ServerDefinition): string[] {
  const words = wordsOf(launch);
  const settings = Object.values(settingsOf(launch));
  const found = [
    ...namedSecrets(inheritedEnv),
    ...namedSecrets(settingsOf(launch)),
    ...words.filter((word, index) => !word.startsWith('-') && isSecretFlag(words[index - 1] ?? '')),
    ...[...words, ...settings, ...expandedValues].flatMap(embeddedSecrets),
    // A proxy's address may be written without its scheme.
    ...Object.entries(inheritedEnv)
      .flatMap(([name, value = '']) =>
        urlCredentials(/_proxy$/i.test(name) && !value.includes('://') ? `://${value}` : value),
      )
      .flatMap((value) => [value, unescape(value)]),
    ...[...settings, ...expandedValues].filter(looksGenerated),
  ];
  return unique(found.map((value) => value.trim().replace(/^(bearer|basic|token) +/i, ''))).filter(
    (value) => value !== '' && !isPath(value),
  );
}

function isSecretFlag(word: string): boolean {
  return /^--?[\w-]+$/.test(word) && isSecretName(word);
}

function namedSecrets(variables: Environment): string[] {
  return Object.entries(variables).flatMap(([name, value]) => (value && isSecretName(name) ? [value] : []));
}

/** From `--key=…`, `?token=…`, `Authorization: Bearer …`, JSON, and addresses. */
function embeddedSecrets(text: string): string[] {
  const pairs = text.matchAll(/(?<![\w-])([\w-]{1,64})"?(?:=|: ?)(?="?(?:bearer |basic )?([^\s&;"',]{1,4096}))/gi);
  const named = [...pairs].flatMap(([, name = '', value = '']) => (isSecretName(name) ? [value] : []));
  const inAddress = /^\w+:\/\//.test(text)
    ? text
        .split(/[/?&=#]/)
        .slice(3)
        .filter(looksGenerated)
    : [];
  return [...named, ...inAddress, ...urlCredentials(text)].flatMap((value) => [value, unescape(value)]);
}

/** The password of an address, or its user name where that stands alone as a token. */
function urlCredentials(text: string): string[] {
  const matches = [...text.matchAll(/:\/\/([^\s/:@]*)(?::([^\s/]*))?@/g)];
  return matches.map(([, user = '', password]) => password || user);
}

/** Hides each value, also where it is quoted for JSON or an address. A short one must stand as a whole word. */
export function maskerOf(values: readonly string[]): (text: string) => string {
  const spellings = values.flatMap((value) => [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(Buffer.from(value).toString()),
    ...value.split(/\r?\n/).filter((line) => line.length >= 16),
  ]);
  const ordered = unique(spellings).sort((a, b) => b.length - a.length);
  return (text) =>
    ordered.reduce((rest, secret) => (secret && rest.includes(secret) ? hide(rest, secret) : rest), text);
}

function hide(text: string, secret: string): string {
  return text.replaceAll(secret, (_, offset: number) => {
    const neighbours = text.charAt(offset - 1) + text.charAt(offset + secret.length);
    return secret.length < 8 && /[a-z\d‹›]/i.test(neighbours) ? secret : HIDDEN;
  });
}
