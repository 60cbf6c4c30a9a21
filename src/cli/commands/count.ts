import { sum, unique } from '../../base/collections';
import { InputError } from '../../base/errors';
import { asObject, asString, isDeeperThan, isObject } from '../../base/values';
import { LIMITS } from '../../base/limits';
import { lazy } from '../../base/memo';
import { readInputFile } from '../../files/disk';
import { tryParseJson } from '../../formats/json';
import type { ChosenCounter } from '../../tokens/counters';
import { resolveModel, type Model } from '../../tokens/models';
import { countRequest } from '../../tokens/request';
import { formatTokens } from '../../views/figures';
import { printJson, printLines, printNote, table } from '../output';
import { Workspace, type CommonOptions } from '../workspace';

interface Options extends CommonOptions {
  readonly requests?: string;
}

interface Job {
  readonly id: string | number;
  readonly model?: string;
  count(chosen: ChosenCounter, model: Model): number;
}

export async function run(files: readonly string[], options: Options): Promise<void> {
  if (files.length === 0 && options.requests === undefined)
    throw new InputError('name the files to count, or give --requests FILE');
  const jobs = [...files.map(fileJob), ...(options.requests === undefined ? [] : requestJobs(options.requests))];
  const { session, request } = new Workspace(undefined, options);
  const defaultModel = lazy(() => options.model ?? session.modelFor(request));
  const notes = new Set<string>();
  const counts = [];
  for (const job of jobs) {
    const model = resolveModel(job.model ?? defaultModel());
    const chosen = await session.counters.choose(model, request, session.disk.view());
    const { api, counter, note } = chosen;
    let tokens = job.count(chosen, model);
    if (await api?.refine({ isPatient: true })) {
      api?.startOver();
      tokens = job.count(chosen, model);
    }
    const { name, exact } = api?.isProvisional ? counter.offline : counter;
    if (note ?? api?.failureNote) notes.add(note ?? api?.failureNote ?? '');
    counts.push({ id: job.id, tokens, model: model.id, counter: name, exact });
  }
  notes.forEach(printNote);
  if (options.json) return printJson({ version: 1, counts });
  const rows = counts.map((count) => [formatTokens(count.tokens, count), String(count.id)]);
  const exact = counts.every((count) => count.exact);
  if (counts.length > 1) rows.push([formatTokens(sum(counts.map(({ tokens }) => tokens)), { exact }), 'total']);
  printLines([
    ...table(rows, 'r'),
    `Counted for ${unique(counts.map(({ model, counter }) => `${model} with the ${counter} counter`)).join(', ') || 'nothing'}.`,
  ]);
}

function fileJob(path: string): Job {
  const { text } = readInputFile(path);
  return { id: path, count: ({ counter }) => counter.text(text) };
}

function requestJobs(path: string): Job[] {
  return readInputFile(path)
    .text.split('\n')
    .flatMap((line, index): Job | Job[] => {
      if (line.trim() === '') return [];
      const entry = tryParseJson(line);
      const { id, model, request } = asObject(entry);
      if (!isObject(request) || isDeeperThan(request, LIMITS.nesting)) {
        throw new InputError(
          `${path}:${index + 1}: ${entry === undefined ? 'it is not valid JSON' : 'it has no usable "request" object'}`,
        );
      }
      return {
        id: typeof id === 'string' || typeof id === 'number' ? id : index + 1,
        model: asString(model ?? request.model),
        count: ({ api, counter }, chosen) => api?.request(request) ?? countRequest(request, chosen, counter.offline),
      };
    });
}
