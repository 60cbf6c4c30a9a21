import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, InputError, messageOf } from '../../../base/errors';
import { fingerprint } from '../../../base/hash';
import { asObject, asStringMap, isObject } from '../../../base/values';
import { tryParseJson } from '../../../formats/json';
import { addressOf, type Endpoint } from '../../models/endpoint';
import type { Picked } from './questions';

/** The answers that have been paid for, by the hash of their request. Append-only, so a crash costs one line at most. */
export class AnswerCache {
  readonly answers = new Map<string, Picked>();
  private readonly path: string;

  constructor(cacheFolder: string, endpoint: Endpoint, fresh = false) {
    this.path = join(cacheFolder, 'answers', `${fingerprint([endpoint.kind, addressOf(endpoint).href])}.jsonl`);
    for (const line of fresh ? [] : this.lines()) {
      const { version, key, tool, values } = asObject(tryParseJson(line));
      if (version === 1 && typeof key === 'string' && (tool === null || typeof tool === 'string'))
        this.answers.set(key, { tool, values: isObject(values) ? asStringMap(values) : undefined });
    }
  }

  add(key: string, picked: Picked): void {
    this.answers.set(key, picked);
    try {
      fs.mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      // The line end comes first, so that a torn line cannot swallow this one.
      fs.appendFileSync(this.path, `\n${JSON.stringify({ version: 1, key, ...picked })}`, { mode: 0o600 });
    } catch (error) {
      throw new InputError(`${this.path}: cannot be written: ${messageOf(error)}`);
    }
  }

  private lines(): string[] {
    try {
      return fs.readFileSync(this.path, 'utf8').split('\n');
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return [];
      throw new InputError(`${this.path}: cannot be read: ${messageOf(error)}`);
    }
  }
}
