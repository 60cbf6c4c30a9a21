import type { Launch, LocalLaunch } from './definition';
import { isBase64, isPath, isSecretName, wordsOf } from './secrets';

const RUNNER =
  /(^|[\\/])(npx|npm|pnpm|pnpx|yarn|bunx?|deno|node|uvx?|pipx|python[\d.]*|(ba|z|da)?sh|cmd|pwsh|powershell|env|docker)(\.\w+)?$/i;
const RUNNER_WORD = /^(-|\/[a-z]$|(run|exec|dlx|tool|x)$)/i;
/** A runner's options that name more code to run. */
const CODE_OPTION = /^(--(package|from|with|require|import|loader|entrypoint)|-[cmpr])$/;

/** An address, a file or host name, or a package with a scope or version. */
const LOCATOR = /:\/\/|\.[a-z][a-z\d]{0,4}$|^@[\w.-]+\/|(@[v^~]?|[=>~]=)\d+(\.|$)|@(latest|sha256:)/;
const RELATIVE_PATH = /^[a-z.][\w.:-]*[\\/]/i;
const KEY_PREFIX = /^([sprw]k|gh[opsur]|github_pat|glpat|xox[a-z]|hf|ntn|sbp|tvly|pplx)[-_][\w-]{12,}$|^AIza[\w-]{20}/;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;

/** Where the code that runs is named, among the command and its arguments: for a runner, that is its first operand. */
export function programIndex(launch: LocalLaunch): number {
  if (!RUNNER.test(launch.command)) return 0;
  return wordsOf(launch).findIndex((word) => !RUNNER.test(word) && !RUNNER_WORD.test(word));
}

/** The values in the arguments that are not options, paths, addresses or the names of code. */
export function operandsOf(launch: Launch): string[] {
  if (launch.transport !== 'stdio') return [];
  const words = wordsOf(launch);
  const program = programIndex(launch);
  // What looks like the first operand may be an option's value, as in "npx -p a -p b". The runner's options then go on.
  const lastOfRunner = /^-(?!(y|-yes|m)$)/.test(words[program - 1] ?? '') ? words.length : program;
  return words.flatMap((word, index) => {
    const [, name, assigned] = /^([\w.-]+)=([^=].*)$/s.exec(word) ?? [];
    const option = name ?? words[index - 1] ?? '';
    const namesCode = CODE_OPTION.test(option) && index <= lastOfRunner;
    const isWhole = !/\s/.test(word);
    if (index === 0 || isPath(assigned ?? word) || (isWhole && (namesCode || (index === program && !name)))) return [];
    return word
      .split(/[\s"',{}[\]]+/)
      .map((part) => part.replace(/^[\w.-]+=(?=[^=])/, ''))
      .filter((value) => value !== '' && !value.startsWith('-') && !isLocator(value));
  });
}

/** The arguments that only their shape marks as keys. */
export function bareKeysOf(launch: Launch): string[] {
  return operandsOf(launch).filter(
    (value) =>
      KEY_PREFIX.test(value) ||
      UUID.test(value) ||
      (isSecretName(value) && /\d{3}/.test(value)) ||
      value.split(/[^a-z\d]/i).some(isRandom),
  );
}

function isLocator(value: string): boolean {
  return isPath(value) || LOCATOR.test(value) || (RELATIVE_PATH.test(value) && !isBase64(value));
}

/** Words, also in camel case, fall into a few pieces of middling length. A key has many short ones, or a very long one. */
function isRandom(run: string): boolean {
  const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  if (pieces.some((piece) => piece.length >= 24)) return true;
  if (!/[a-z]/i.test(run) || run.length < 8) return false;
  const isChoppy = pieces.length >= 5 && run.length / pieces.length < 3;
  return isChoppy || (run.length >= 16 && run.replace(/\D/g, '').length >= (/[a-z]/.test(run) ? 3 : 1));
}
