import { codeOf, InputError, messageOf } from '../base/errors';
import { oneLine } from '../base/wording';
import { currentHost } from '../files/host';
import { routeRequests, type Fetch } from '../network/request';
import { CommanderError } from 'commander';
import { createProgram } from './program';

const BAD_INPUT = 2;
const INTERRUPTED = 130;

let outputFailure: Error | undefined;
process.stdout.on('error', (error: Error) => {
  // A reader such as `head` may stop listening at any time.
  if (codeOf(error) !== 'EPIPE') outputFailure ??= error;
});
// There is nowhere left to report this.
process.stderr.on('error', () => undefined);
// At the very end, so that the command's own exit status cannot replace this one.
process.on('exit', () => {
  if (outputFailure) fail(new InputError(`standard output cannot be written: ${outputFailure.message}`));
});

function fail(error: unknown): void {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  else if (error instanceof Error && error.name === 'AbortError') process.exitCode = INTERRUPTED;
  else {
    process.stderr.write(
      `context-rent: ${error instanceof InputError ? '' : 'unexpected error: '}${oneLine(messageOf(error))}\n`,
    );
    process.exitCode = BAD_INPUT;
  }
}

// Most runs make no request, so nothing for them is loaded before the first.
let route: Promise<Fetch> | undefined;
routeRequests(async (address, init) => {
  route ??= import('../network/environmentRoute').then(({ environmentRoute }) => environmentRoute(currentHost().env));
  return (await route)(address, init);
});

// Left to itself, Commander takes the script for an argument when the editor's Electron runs it.
createProgram().parseAsync(process.argv).catch(fail);
