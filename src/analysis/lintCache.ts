import { join } from 'node:path';
import { InputError } from '../base/errors';
import { fingerprint, sha256 } from '../base/hash';
import { lazy, memoByObject } from '../base/memo';
import { asObject } from '../base/values';
import { readIfPossible, type TextFile } from '../files/tree';
import { writePrivateJson } from '../files/write';
import { tryParseJson } from '../formats/json';
import { lint } from '../lint';
import type { LintInput } from '../lint/input';
import type { Finding } from '../report/finding';
import type { Analysis } from './analysis';
import { findingsOf } from './findings';
import type { Session } from './session';

const VERSION = 1;
/** With fewer descriptions than this, linting is too quick to be worth a file. */
const FEWEST_CHOICES = 20;

const digestOf = memoByObject(({ path, text }: TextFile) => [path, sha256(text)]);

/** Takes the linter's findings from the last process, if that ran the same `build` on the same input. */
export function withLintCache(session: Session, analysis: Analysis, build: string): Analysis {
  const { place, client, project, request } = analysis;
  const path = join(session.cacheFolder, 'findings', `${fingerprint([place.cwd, client.id, request.scope])}.json`);
  const cachedLint = (input: LintInput): readonly Finding[] => {
    if (input.choices.length < FEWEST_CHOICES) return lint(input);
    const key = fingerprint([build, project.settings.ignore, contentOf(input)]);
    const stored = asObject(tryParseJson(readIfPossible(session.disk.view(), path)?.text ?? ''));
    // The seal covers the findings too, so a damaged file is a miss.
    if (stored.version === VERSION && Array.isArray(stored.findings) && stored.seal === sealOf(key, stored.findings))
      return stored.findings as Finding[];
    const findings = lint(input);
    try {
      writePrivateJson(path, { version: VERSION, seal: sealOf(key, findings), findings });
    } catch (error) {
      // A full or read-only disk only makes the next run slower.
      if (!(error instanceof InputError)) throw error;
    }
    return findings;
  };
  return { ...analysis, findings: lazy(() => findingsOf(analysis, cachedLint)) };
}

function sealOf(key: string, findings: unknown): string {
  return fingerprint([key, findings]);
}

/** One file can hold a thousand descriptions, so each file is named by its digest. */
function contentOf(input: LintInput): unknown {
  return {
    ...input,
    choices: input.choices.map(({ site, ...choice }) => [choice, site && { ...site, file: digestOf(site.file) }]),
    prose: input.prose.map(({ file, text, ...prose }) => [prose, file ? digestOf(file) : text]),
    toolsInContext: input.toolsInContext.map(({ subject }) => subject),
  };
}
