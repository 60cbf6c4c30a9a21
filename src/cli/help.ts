interface CommandHelp {
  /** The common options that bear on its result, besides `--home` and `--json`. */
  readonly uses: readonly string[];
  /** What follows the command's name. */
  readonly example: string;
}

const AGENT = ['client', 'client-version', 'profile', 'model', 'window'];
const COUNTER = ['counter', 'vocabulary'];
const SERVERS = ['measure', 'timeout'];
const COUNTING = [...AGENT, ...COUNTER, ...SERVERS];
const EVERY = [...COUNTING, 'scope', 'warn-at', 'error-at'];

export const HELP = {
  report: { uses: EVERY, example: '--client codex --measure' },
  lint: { uses: [...COUNTING, 'scope'], example: '--fix' },
  tools: { uses: ['client', 'model', ...COUNTER, ...SERVERS, 'scope'], example: '--catalog tools.json --max 4000' },
  diff: { uses: [...COUNTING, 'scope'], example: 'main --markdown' },
  baseline: { uses: COUNTING, example: '--client claude-code' },
  page: { uses: EVERY, example: '--out context-rent.html' },
  ceiling: { uses: ['client', 'model', ...COUNTER, ...SERVERS], example: '--reason "The release checklist is needed"' },
  check: { uses: [...COUNTING, 'error-at'], example: '--base origin/main' },
  snapshot: { uses: ['client', ...SERVERS], example: '--measure' },
  usage: { uses: EVERY, example: '--client claude-code' },
  count: { uses: ['client', 'model', ...COUNTER], example: 'AGENTS.md README.md' },
  plan: { uses: [...COUNTING, 'scope'], example: '--apply all' },
  slim: { uses: [...AGENT, ...COUNTER], example: '--with claude-code' },
  audit: { uses: [...AGENT, ...COUNTER], example: '--base main --markdown' },
  merge: { uses: [...COUNTING, 'scope'], example: '. find_by_author find_by_title' },
  cases: { uses: ['client', 'scope', ...SERVERS], example: '--check cases.yaml' },
  eval: { uses: [...COUNTING, 'scope'], example: '--cases cases.yaml --base main' },
  weigh: { uses: [...COUNTING, 'scope'], example: '--name notes -- node server.js' },
  review: { uses: COUNTING, example: '--base main --target 30' },
  import: { uses: ['client'], example: 'github tools.json' },
  vocabulary: { uses: [], example: '' },
  sweep: { uses: [...COUNTING, 'scope'], example: '--task task.yaml --out ../sweep' },
} satisfies Record<string, CommandHelp>;
