import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { messageOf } from '../../src/base/errors';
import { shellWord } from '../../src/base/wording';
import { CLI, prose } from '../support/workspace';
import { capture } from './capture';
import { PROMPT, type Driver, type Launch, type Run } from './driver';
import { contentOf } from './request';
import { withSite, type Workspace } from './workspace';

const GUIDE = `# Parcels\n\n${prose(60)}\n`;

/** Runs the built `slim --with` in a terminal, and says whether the real client sent the first prompt whole. */
export async function checkHandover(driver: Driver): Promise<boolean> {
  const workspace: Workspace = {
    name: 'handover',
    model: driver.families[0]?.[0] ?? '',
    git: true,
    files: { 'AGENTS.md': GUIDE, 'GEMINI.md': GUIDE },
  };
  const slim = [CLI, 'slim', '--client', driver.id, '--with', driver.id];
  const outcome = await withSite(workspace, async (site) => {
    let prompt = '';
    const launch = (run: Run): Launch => {
      const real = driver.launch(run);
      const { name, words } = programOf(real, run);
      const bin = join(run.scratch, 'bin');
      const env = { ...real.env, PATH: `${bin}:${run.env.PATH}` };
      const install = (script: string): void =>
        writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
      mkdirSync(bin);
      // A first run, with a program that prints its last argument, tells what the client must send.
      install('for last; do :; done; printf %s "$last"');
      prompt = execFileSync(process.execPath, slim, { cwd: run.cwd, env: { ...run.env, ...env }, encoding: 'utf8' });
      if (!prompt.includes('audit --base')) throw new Error(`the first prompt is not the job: ${prompt}`);
      install(`exec ${words.map(shellWord).join(' ')} "$@"`);
      return { ...real, command: [process.execPath, ...slim], env };
    };
    const { texts } = contentOf(await capture({ ...driver, launch }, workspace, site));
    if (texts.some((text) => text.includes(prompt))) return undefined;
    return `the request lacks the prompt, or holds it changed. It ends with: ${texts.at(-1) ?? ''}`;
  }).catch(messageOf);
  console.log(`${driver.id} ${driver.npm.version}: ${outcome ?? 'received the job word for word'}`);
  return outcome === undefined;
}

/** The client's usual name, and the words that lead it to the mock. Passing the prompt is left to the product. */
function programOf({ command }: Launch, { installed }: Run): { name: string; words: string[] } {
  const isPrompt = (word: string, index: number): boolean =>
    word === PROMPT || (word.startsWith('-') && command[index + 1] === PROMPT);
  return {
    name: parse(command.find((word) => word.startsWith(installed)) ?? '').name,
    words: command.filter((word, index) => !isPrompt(word, index)),
  };
}
