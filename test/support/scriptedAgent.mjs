// Stands in for a coding agent. It knows only its first prompt, and takes each turn from a file in ~/agent.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';

const [prompt] = process.argv.slice(2);
const [, audit] = /then run: (.+)/.exec(prompt);
const [, reasonsFile] = /--reasons (\S+)/.exec(prompt);
const folder = path.join(os.homedir(), 'agent');

// The editor's terminal has a session of its own, so this ends itself when the test has removed its home.
for (let turn = 1; fs.existsSync(os.homedir()); await setTimeout(50)) {
  const name = path.join(folder, `turn-${turn}`);
  if (!fs.existsSync(`${name}.json`)) continue;
  const { files = {}, reasons } = JSON.parse(fs.readFileSync(`${name}.json`, 'utf8'));
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  if (reasons) fs.writeFileSync(reasonsFile, JSON.stringify(reasons));
  const command = fs.existsSync(reasonsFile) ? `${audit} --reasons ${reasonsFile}` : audit;
  const { status, stdout, stderr } = spawnSync(command, { shell: true, encoding: 'utf8' });
  console.log(stdout, stderr);
  fs.writeFileSync(name, `status ${status}\n${stdout}${stderr}`);
  turn++;
}
