import { BuiltIn, type BuiltInTable } from '../shared/builtIn';
import type { Scan } from '../shared/scan';
import table from './builtIn.json';

/** Each table has one release that counts here, whatever the version of VS Code. */
export function builtInOf(scan: Scan, measured: BuiltInTable, otherModel: string): BuiltIn {
  const { model, version = '' } = scan.context;
  const similar = {
    'claude-old': 'claude-sonnet-4-6',
    'claude-new': 'claude-sonnet-5',
    o200k: /^gpt-[5-9]/.test(model.id) ? 'gpt-5.5' : otherModel,
    gemini: otherModel,
  };
  return new BuiltIn(scan, { [version]: Object.values(measured)[0] }, similar[model.tokenizer]);
}

export function localBuiltIn(scan: Scan): BuiltIn {
  return builtInOf(scan, table, 'gpt-4.1');
}

export function addBuiltIn(builtIn: BuiltIn, release = 'VS Code 1.151'): void {
  builtIn.addItem('VS Code chat', release);
}
