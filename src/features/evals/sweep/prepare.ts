import type { Analysis } from '../../../analysis/analysis';
import { sum, unique } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { fingerprint } from '../../../base/hash';
import { LIMITS } from '../../../base/limits';
import { formatCount, listOf } from '../../../base/wording';
import { stateKeyOf } from '../../changes/stateKey';
import { isLocal, mostToolsOf } from '../../models/endpoint';
import { systemPrompt, workspaceCatalog } from '../selection/catalog';
import { fillerOf } from './filler';
import { promptfooFiles, type SweepRequest } from './promptfoo';

interface PreparedSweep {
  readonly files: Readonly<Record<string, string>>;
  readonly requests: number;
  /** Input tokens of all the requests. */
  readonly tokens: number;
  /** Where they depart from what the agent sends. */
  readonly caveats: readonly string[];
}

export function prepareSweep(analysis: Analysis, request: SweepRequest): PreparedSweep {
  const { summary, sharing } = analysis;
  const { questions, seed, provider, model } = request;
  const lengths = unique(request.lengths).sort((a, b) => a - b);
  if (sum(lengths) > LIMITS.fillerTokens)
    throw new InputError(`the lengths add up to more than the limit of ${formatCount(LIMITS.fillerTokens)} tokens`);
  // The configuration is a file that may well be committed, so it holds only what git shares.
  const items = analysis.items.filter((item) => sharing.of(item) === 'shared');
  const catalog = workspaceCatalog(analysis).filter(({ item }) => item && sharing.of(item) === 'shared');
  const loaded = catalog.filter(({ item }) => item?.tool && item.load === 'always').map(({ tool }) => tool);
  const tools = loaded.slice(0, mostToolsOf(provider, model));
  const system = systemPrompt({ items, sharing }, catalog);
  const counter = analysis.counter.offline;
  const fixed =
    counter.text(system) + sum(tools.map((tool) => counter.tool(tool))) + (tools.length && counter.preamble());
  const fillers = new Map(lengths.map((length) => [length, fillerOf(seed, length, counter)]));
  const metadata = {
    version: 1,
    state: stateKeyOf(analysis),
    client: analysis.client.id,
    task: fingerprint(questions).slice(0, 12),
    seed,
    lengths,
    model,
    counter: counter.name,
    local: isLocal(provider),
    questions: questions.length,
  };
  const asked = sum(questions.map(({ question }) => fixed + counter.text(question)));
  const unmeasured = items.filter(({ tokens }) => tokens === null).map(({ name }) => name);
  const overflowing = lengths.filter((length) => fixed + length > summary.window).map(formatCount);
  return {
    files: promptfooFiles(request, { system, tools }, fillers, metadata),
    requests: questions.length * lengths.length,
    tokens: asked * lengths.length + sum(lengths) * questions.length,
    caveats: [
      loaded.length > tools.length && `The API takes at most ${tools.length} tools, so the others are left out.`,
      items.some(({ kind }) => kind === 'built-in') &&
        `${summary.clientLabel}'s own prompt and tools are not reproduced.`,
      items.some(({ load }) => load === 'on-demand' || load === 'conditional') &&
        'Each question gets one turn, so nothing is loaded on demand.',
      analysis.items.some((item) => (item.text || item.tool) && sharing.of(item) !== 'shared') &&
        'Personal items, and text from outside the repository, are left out.',
      unmeasured.length > 0 && `Not measured, so left out: ${listOf(unmeasured)}.`,
      ...overflowing.map(
        (length) => `With ${length} tokens of filler, requests overflow the window of ${formatCount(summary.window)}.`,
      ),
      questions.some(({ assert }) => assert.length > 0) &&
        'The task has promptfoo assertions, which can run code and call other models. Read them before you run it.',
    ].filter((caveat) => caveat !== false),
  };
}
