import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Session } from '../../src/analysis/session';
import { resolveModel } from '../../src/tokens/models';
import { capture } from './capture';
import { described, json, notes, numbered } from './fixtures/parts';
import type { Recorder } from './recorder';
import { contentOf, totalOf } from './request';
import { withSite, type Workspace } from './workspace';

const TOLERANCE = 0.03;
const FILES = {
  'CLAUDE.md': notes('root'),
  '.claude/rules/style.md': notes('rule'),
  '.claude/agents/reviewer.md': described('reviewer', 'reviewer'),
  '.claude/settings.json': json({ permissions: { deny: ['Bash(rm:*)'] } }),
  ...Object.fromEntries(numbered(12, (n) => [`.claude/skills/s${n}/SKILL.md`, described(`s${n}`, `s${n}`)] as const)),
};

/** Lets a release of Claude Code write its log, and compares its request with a report that is told of no version or model. */
export async function checkInstalled(recorder: Recorder): Promise<boolean> {
  const { driver, vocabularyFolder: vocabulary } = recorder;
  const usual: Workspace = { name: 'usual', model: 'default', git: true, files: FILES };
  let agrees = true;
  // The empty value leaves tool search to the release, which takes the mock for a gateway. The report is not told of that.
  for (const workspace of [usual, { ...usual, name: 'behind a gateway', env: { ENABLE_TOOL_SEARCH: '' } }])
    await withSite(workspace, async (site) => {
      const body = await capture(driver, workspace, site, { isFinished: () => hasLoggedReply(site.home) });
      const model = resolveModel(String(body.model));
      const sent = totalOf(contentOf(body), model, await recorder.counterFor(model.id));
      const session = new Session({ home: site.home, env: {}, platform: process.platform });
      const { summary } = await session.analyse({ folder: site.project, vocabulary });
      const error = summary.total / sent - 1;
      const isRight = Math.abs(error) <= TOLERANCE && summary.model === model.id;
      agrees &&= isRight;
      console.log(
        `${isRight ? 'agrees ' : 'DIFFERS'} ${driver.id} ${driver.npm.version}, ${workspace.name}: ${summary.total} on ${summary.model} as ${summary.clientVersion}, sent ${sent} on ${model.id} (${(100 * error).toFixed(1)}%)`,
      );
    });
  return agrees;
}

function hasLoggedReply(home: string): boolean {
  return readdirSync(home, { recursive: true, encoding: 'utf8' })
    .filter((path) => /projects.*\.jsonl$/.test(path))
    .some((path) => readFileSync(join(home, path), 'utf8').includes('"type":"assistant"'));
}
