import type { Analysis } from '../../../analysis/analysis';
import { stateKeyOf } from '../../changes/stateKey';
import { sum, unique } from '../../../base/collections';
import { InputError } from '../../../base/errors';
import { fingerprint } from '../../../base/hash';
import { LIMITS } from '../../../base/limits';
import { formatCount } from '../../../base/wording';
import { isLocal, mostToolsOf } from '../../models/endpoint';
import { contextOf } from './context';
import { fillerOf } from './filler';
import { promptfooFiles, type Provider } from './promptfoo';
import type { Question } from './task';

interface SweepRequest {
  readonly questions: readonly Question[];
  readonly seed: number;
  readonly lengths: readonly number[];
  readonly provider: Provider;
  readonly model: string;
}

interface PreparedSweep {
  readonly files: Readonly<Record<string, string>>;
  readonly requests: number;
  /** Input tokens of all the requests. */
  readonly tokens: number;
  readonly caveats: readonly string[];
}

export function prepareSweep(analysis: Analysis, request: SweepRequest): PreparedSweep {
  const { questions, seed, provider, model } = request;
  const lengths = unique(request.lengths).sort((a, b) => a - b);
  if (sum(lengths) > LIMITS.fillerTokens)
    throw new InputError(`the lengths add up to more than the limit of ${formatCount(LIMITS.fillerTokens)} tokens`);
  const counter = analysis.counter.offline;
  const { system, tools, caveats } = contextOf(analysis, mostToolsOf({ ...provider, key: '' }, model));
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
    local: isLocal({ ...provider, key: '' }),
    questions: questions.length,
  };
  const asked = sum(questions.map(({ question }) => fixed + counter.text(question)));
  const { window } = analysis.summary;
  return {
    files: promptfooFiles({ provider, model, system, tools, questions, fillers, metadata }),
    requests: questions.length * lengths.length,
    tokens: asked * lengths.length + sum(lengths) * questions.length,
    caveats: [
      ...caveats,
      ...lengths
        .filter((length) => fixed + length > window)
        .map(
          (length) =>
            `With ${formatCount(length)} tokens of filler, requests overflow the window of ${formatCount(window)}.`,
        ),
      ...(questions.some(({ assert }) => assert.length > 0)
        ? ['The task has promptfoo assertions, which can run code and call other models. Read them before you run it.']
        : []),
    ],
  };
}
