import { fingerprint } from '../base/hash';
import { bareKeysOf, programIndex } from './arguments';
import type { LocalLaunch, RemoteLaunch, ServerDefinition } from './definition';
import { launchKey } from './launchKey';
import { credentialsOf, HIDDEN, isSecretName, maskerOf, settingsOf, wordsOf } from './secrets';

/** Anything with a space or a shell's punctuation could be a script, so it is never hidden from a local launch. */
const INERT = /^[\w+/=.~:@%!#^*-]+$/;

/** Changes whenever anything changes in what would be started or contacted. */
export function consentKey(server: ServerDefinition): string {
  return fingerprint(['consent', launchKey(server.launch)]);
}

/** Plain text for a consent dialog. */
export function describeLaunch(server: ServerDefinition): string {
  const { launch } = server;
  return (launch.transport === 'stdio' ? describeLocal(server, launch) : describeRemote(server, launch)).join('\n');
}

function describeLocal(server: ServerDefinition, launch: LocalLaunch): string[] {
  const written = wordsOf(server.declared);
  const credentials = credentialsOf(server).filter((value) => INERT.test(value));
  const unwritten = credentials.filter((value) => !written.some((word) => word.includes(value)));
  const expanded = unwritten.filter((value) => server.expandedValues.some((put) => overlap(put, value)));
  const maskExpanded = maskerOf(expanded);
  const words = wordsOf(launch);
  const program = programIndex(launch);
  const keys = bareKeysOf(launch).filter((value) => INERT.test(value));
  const maskKeys = maskerOf(keys);
  // Inside a script, a word that looks like a key could be a command.
  const withoutKeys = (word: string, index: number): string => (index > 0 && INERT.test(word) ? maskKeys(word) : word);
  const shown = words.map((word, index) => (index === 0 || index === program ? word : maskExpanded(word)));
  const settings = Object.entries(launch.env).map(([name, value]) => {
    // A shell may run a variable that the command line names.
    const mayRun = words.some((word) => ['$', '${', '%', '!', '.', ':'].some((mark) => word.includes(mark + name)));
    const secrets = isSecretName(name)
      ? credentials
      : [...expanded, ...keys.filter((key) => key === value), ...credentials.filter(isPasswordIn(value))];
    return `  ${quoted(name)}=${quoted(maskerOf(mayRun ? expanded : secrets)(value))}`;
  });
  return [
    `Command: ${shown.map(withoutKeys).map(quoted).join(' ')}`,
    ...(shown.some((word, index) => word !== words[index])
      ? [`Written as: ${written.map(withoutKeys).map(quoted).join(' ')}`]
      : []),
    `Folder: ${quoted(launch.cwd)}`,
    ...(settings.length > 0 ? ['Environment:', ...settings] : []),
  ];
}

function describeRemote(server: ServerDefinition, launch: RemoteLaunch): string[] {
  const mask = maskerOf(credentialsOf(server));
  const address = mask(launch.url);
  const [written = ''] = wordsOf(server.declared);
  const host = URL.canParse(launch.url) ? new URL(launch.url).host : '';
  const headers = Object.entries(launch.headers).map(([name, value]) => {
    const template = settingsOf(server.declared)[name] ?? value;
    // The user must see which of their variables a workspace wants sent.
    const origin = template === value ? '' : ` (from ${quoted(mask(template))})`;
    return `  ${quoted(name)}: ${quoted(isSecretName(name) ? HIDDEN : mask(value))}${origin}`;
  });
  return [
    `Address: ${quoted(address)}`,
    ...(written !== launch.url && address !== launch.url ? [`Written as: ${quoted(mask(written))}`] : []),
    // Masking, credentials or look-alike letters may disguise where the address leads.
    ...(host && address.split('/')[2] !== host ? [`Host: ${host}`] : []),
    ...(headers.length > 0 ? ['Headers:', ...headers] : []),
  ];
}

function overlap(a: string, b: string): boolean {
  return a !== '' && (a.includes(b) || b.includes(a));
}

function isPasswordIn(address: string): (secret: string) => boolean {
  return (secret) => address.includes(`:${secret}@`);
}

/** Bare where that is unambiguous, else in JSON's quoting with every invisible character spelt out. */
function quoted(text: string): string {
  if (/^[\w@%+=:,./~?&‹›-]+$/.test(text)) return text;
  return JSON.stringify(text).replace(
    /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]|(?<= ) /gu,
    (character) => `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`,
  );
}
