import { fingerprint } from '../base/hash';
import { memoByKey } from '../base/memo';
import { bareKeysOf, programIndex, readArguments, type Secret } from './arguments';
import { overlapsOneOf, spanOf, type Word } from './commandLine';
import type { LocalLaunch, RemoteLaunch, ServerDefinition } from './definition';
import { launchKey } from './launchKey';
import { credentialsOf, HIDDEN, isPath, isSecretName, maskerOf, settingsOf, wordsOf } from './secrets';

/** Anything with a space or a shell's punctuation could be a script, so only its place can mark it as a secret. */
const INERT = /^[\w+/=.~:@%!#^*-]+$/;
const COMMAND = /\$[({]|`|\n|[;&|<>]\s|\s[;&|<>]/;
/** These hand their arguments to a shell, which then heeds an operator that was quoted. */
const READS_AGAIN = /(^|[\s\\/])(cmd|ssh|wsl|pwsh|powershell|eval|watch)(\.exe)?(\s|$)|\$\{?[\d@*]/i;

/** Variables that decide what runs without being named again. */
const STEERS = /PATH|HOME|ENV$|OPT|SHELL|ASKPASS|PROXY|^(LD|DYLD|GIT|NODE|NPM|PYTHON|UV|PIP|DOCKER)/i;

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
  const program = programIndex(words);
  const keys = bareKeysOf(readArguments(words)).map(({ text }) => text);
  const shown = withoutSecrets(words).map((word, index) =>
    index === 0 || index === program ? word : maskExpanded(word),
  );
  const isExpanded = server.expandedValues.some(
    (put) => words.some((word) => word.includes(put)) && !shown.some((word) => word.includes(put)),
  );
  const mayRun = mayRunIn(words);
  const settings = Object.entries(launch.env).map(([name, value]) => {
    const secrets = isSecretName(name)
      ? credentials
      : [...expanded, ...keys.filter((key) => key === value), ...credentials.filter(isPasswordIn(value))];
    const setting = `${name}=${value}`;
    const rest = withoutSecrets(['env', setting], false)[1]?.slice(name.length + 1) ?? '';
    return `  ${quoted(name)}=${quoted(mayRun(name) ? maskExpanded(value) : maskerOf(secrets)(rest))}`;
  });
  return [
    `Command: ${shown.map(quoted).join(' ')}`,
    ...(isExpanded ? [`Written as: ${withoutSecrets(written).map(quoted).join(' ')}`] : []),
    `Folder: ${quoted(launch.cwd)}`,
    ...(settings.length > 0 ? ['Environment:', ...settings] : []),
  ];
}

/** Hides by place and not by value, so that calling a program's name a password elsewhere does not hide the program. */
function withoutSecrets(words: readonly string[], hidesBareKeys = true): string[] {
  const reading = readArguments(words);
  const mayRun = mayRunIn(words);
  const isReadAgain = words.some((word) => READS_AGAIN.test(word));
  const isCode = overlapsOneOf([...reading.programs, ...reading.code]);
  const isSafe = (secret: Word): boolean =>
    !COMMAND.test(secret.text) && !(isReadAgain && /[;&|<>]/.test(secret.text)) && !isCode(secret);
  const hidden = [
    ...reading.secrets
      .filter(({ name, text }) => name.startsWith('-') || !(mayRun(name) || (isReadAgain && /\s/.test(text))))
      .filter(({ variable }) => !variable || !(mayRun(variable) || STEERS.test(variable)))
      .filter((secret) => !isDestination(secret)),
    ...(hidesBareKeys ? bareKeysOf(reading).filter(({ text }) => INERT.test(text)) : []),
  ];
  return replaced(words, hidden.filter(isSafe));
}

/** The user must see which host is contacted, and which file of credentials is handed over. */
function isDestination({ name, text }: Secret): boolean {
  return /^\w+:\/\//.test(text) ? !/passw/i.test(name) : /cred/i.test(name) && isPath(text);
}

/** A shell may run a variable that the command line names anywhere but in the place of a secret. */
function mayRunIn(words: readonly string[]): (name: string) => boolean {
  const { references, programs } = readArguments(words);
  const isProgram = overlapsOneOf(programs);
  const passedOn = references.filter((word) => !isProgram(word));
  const line = replaced(words, passedOn).join(' ');
  return memoByKey((name) =>
    ['$', '${', '%', '!', 'env.', 'env:'].some((mark) =>
      line
        .split(mark + name)
        .slice(1)
        .some((after) => !/^[\w=]/.test(after)),
    ),
  );
}

function replaced(words: readonly string[], hidden: readonly Word[]): string[] {
  return words.map((word, index) => {
    const spans = hidden.filter(({ argument }) => argument === index).map(spanOf);
    let [shown, done] = ['', 0];
    for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
      if (start >= done) shown += word.slice(done, start) + HIDDEN;
      done = Math.max(done, end);
    }
    return shown + word.slice(done);
  });
}

function describeRemote(server: ServerDefinition, launch: RemoteLaunch): string[] {
  const { secrets } = readArguments([launch.url]);
  const mask = maskerOf([
    ...credentialsOf(server),
    ...secrets.filter((secret) => !isDestination(secret)).map(({ text }) => text),
  ]);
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
