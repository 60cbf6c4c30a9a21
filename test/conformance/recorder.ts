import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../../src/base/values';
import type { Counter } from '../../src/tokens/counter';
import { resolveModel } from '../../src/tokens/models';
import { offlineCounter } from '../../src/tokens/offline';
import { capture } from './capture';
import type { Driver } from './driver';
import { DEV_CACHE } from './install';
import { contentOf, type Content } from './request';
import { readVocabularies } from './vocabularies';
import { hashOf, withSite, type Workspace } from './workspace';

/** Requests hold the vendors' prompts, so they are kept outside the repository. */
const REQUESTS = join(DEV_CACHE, 'requests');

/** Records one client's requests, each workspace once, and has the counters to weigh them. */
export class Recorder {
  private readonly recorded = new Map<string, Promise<Content>>();
  private readonly vocabularies: Readonly<Partial<Record<string, (text: string) => number>>>;

  /** With `reuse`, a request that an earlier run recorded for the same version and workspace is read from disk. */
  constructor(
    readonly driver: Driver,
    readonly vocabularyFolder: string,
    private readonly reuse: boolean,
  ) {
    this.vocabularies = readVocabularies(vocabularyFolder);
  }

  counterFor(modelId: string): Promise<Counter> {
    const model = resolveModel(modelId);
    return offlineCounter(model, this.vocabularies[model.tokenizer]);
  }

  /** Where the workspace's request is stored. */
  pathOf(workspace: Workspace): string {
    return join(REQUESTS, `${this.driver.id}-${this.driver.npm.version}-${hashOf(workspace)}.json`);
  }

  record(workspace: Workspace): Promise<Content> {
    const path = this.pathOf(workspace);
    const content = this.recorded.get(path) ?? this.request(workspace, path).then(contentOf);
    this.recorded.set(path, content);
    return content;
  }

  private async request(workspace: Workspace, path: string): Promise<JsonObject> {
    if (this.reuse && existsSync(path)) return JSON.parse(readFileSync(path, 'utf8')) as JsonObject;
    const body = await withSite(workspace, (site) => capture(this.driver, workspace, site));
    mkdirSync(REQUESTS, { recursive: true });
    writeFileSync(path, JSON.stringify(body, undefined, 1));
    console.error(`Recorded ${this.driver.id}: ${workspace.name}, ${workspace.model}`);
    return body;
  }
}
