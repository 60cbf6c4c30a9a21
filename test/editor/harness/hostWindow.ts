// Takes the arguments of desktop VS Code, and runs the suite that they name in code-server.
import { parseArgs } from 'node:util';
import { openCodeServer } from './codeServer';
import type { CodeServer } from './install';
import type { Profile } from './profile';
import { until } from './until';

const SUITE_LIMIT_MS = 15 * 60_000;

/** Workbench chatter that shares a channel with the test reporter. */
const NOISE =
  /^(Resolv\w+ connection token|Creating a socket|Creation of workbench|\[reconnection-grace|\[Service Worker|Ignoring fetching|Updating additional)/;

const { values, positionals } = parseArgs({ strict: false });
const { editor, profile } = JSON.parse(String(values['code-server'])) as { editor: CodeServer; profile: Profile };

const window = await openCodeServer(
  editor,
  profile,
  { target: String(positionals[0]), extension: String(values.extensionDevelopmentPath) },
  {
    path: String(values.extensionTestsPath),
    log(_level, logged): void {
      if (!NOISE.test(String(logged[0]))) console.log(...logged);
    },
    exit(code): void {
      process.exitCode ??= code;
    },
  },
);
try {
  await until('the suite to end', () => process.exitCode !== undefined, SUITE_LIMIT_MS);
} finally {
  await window.close();
}
