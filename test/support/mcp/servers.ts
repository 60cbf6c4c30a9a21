import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Launch, LocalLaunch, ServerDefinition } from '../../../src/mcp/definition';

export const supportFile = (name: string) => fileURLToPath(new URL(name, import.meta.url));

/** Call inside `describe`. Each test gets a fresh folder, with a space in its name. */
export function scratchFolder() {
  let folder = '';
  beforeEach(() => void (folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'rent mcp ')))));
  afterEach(() => fs.rmSync(folder, { recursive: true, force: true }));
  return (name = '') => path.join(folder, name);
}

export function definitionOf(launch: Launch, rest: Partial<ServerDefinition> = {}): ServerDefinition {
  return { name: 'test', declared: launch, launch, unresolved: [], expandedValues: [], inheritedEnv: {}, ...rest };
}

export function local(command: string, args: string[] = [], rest: Partial<LocalLaunch> = {}): LocalLaunch {
  return { transport: 'stdio', command, args, env: {}, cwd: os.tmpdir(), ...rest };
}
