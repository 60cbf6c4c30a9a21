import { join } from 'node:path';
import { InputError } from '../base/errors';
import { fingerprint } from '../base/hash';
import { readInputFile } from '../files/disk';
import type { FileTree } from '../files/tree';
import { tryParseJson } from '../formats/json';
import type { ApiAccess } from './anthropic';
import type { ApiCounter } from './api';
import type { Counter, CounterName } from './counter';
import type { Model } from './models';
import { offlineCounter, type TextCounter } from './offline';
import { CTOK, vocabularyFolder } from './vocabularyFiles';

export interface CounterChoice {
  /** Without one: the vocabulary where it is present, else the estimate. */
  readonly counter?: CounterName;
  /** A folder with the vocabulary files, in place of the downloaded ones. */
  readonly vocabulary?: string;
  readonly api?: ApiAccess;
}

export interface ChosenCounter {
  readonly counter: Counter;
  /** The same counter, when it is the API's. */
  readonly api?: ApiCounter;
  /** Why this is not the counter that was asked for. */
  readonly note?: string;
}

/** Makes each counter once, so that its tokenizer loads once and its counts are remembered. */
export class Counters {
  private readonly offline = new Map<string, Counter>();
  private readonly vocabularies = new Map<string, TextCounter | undefined>();
  private readonly apis = new Map<string, ApiCounter>();

  constructor(private readonly cacheFolder: string) {}

  /** The vocabulary is looked for through `tree`, so that a watcher sees it arrive. */
  async choose(model: Model, choice: CounterChoice, tree: FileTree): Promise<ChosenCounter> {
    const { vocabulary, path = '', note } = await this.findVocabulary(model, choice, tree);
    const key = `${model.id} ${path}`;
    const counter = this.offline.get(key) ?? (await offlineCounter(model, vocabulary));
    this.offline.set(key, counter);
    if (choice.counter !== 'api') return { counter, note };
    if (!choice.api) return { counter, note: 'The API counter has no key, so the figures are offline ones.' };
    if (!model.id.startsWith('claude'))
      return { counter, note: 'The API counter serves Claude models only, so the figures are offline ones.' };
    const apiKey = fingerprint([key, choice.api]);
    const api =
      this.apis.get(apiKey) ?? new (await import('./api')).ApiCounter(model.id, counter, choice.api, this.cacheFolder);
    this.apis.set(apiKey, api);
    api.startOver();
    return { counter: api, api };
  }

  private async findVocabulary(
    model: Model,
    choice: CounterChoice,
    tree: FileTree,
  ): Promise<{ vocabulary?: TextCounter; path?: string; note?: string }> {
    const file = CTOK.files.find(({ tokenizer }) => tokenizer === model.tokenizer);
    if (!file || choice.counter === 'estimate') return {};
    const path = join(choice.vocabulary ?? vocabularyFolder(this.cacheFolder), file.name);
    const isRequired = choice.counter === 'vocabulary' || choice.vocabulary !== undefined;
    if (tree.kind(path) !== 'file') {
      if (!isRequired) return {};
      const remedy = 'get the vocabulary with "context-rent vocabulary", or "Count Exactly, Offline" in the editor';
      throw new InputError(`${path}: no such file; ${remedy}`);
    }
    const vocabulary =
      this.vocabularies.get(path) ??
      (await import('./vocabulary')).vocabularyCounter(tryParseJson(readInputFile(path, tree).text));
    this.vocabularies.set(path, vocabulary);
    if (vocabulary) return { vocabulary, path };
    if (isRequired) throw new InputError(`${path}: it is not a vocabulary file`);
    return { note: `The vocabulary in ${path} is damaged; download it again.` };
  }
}
