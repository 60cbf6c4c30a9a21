import { stringify } from 'yaml';
import { oneLine } from '../../base/wording';
import type { RuleSyntax } from '../client';

export function yamlEntry(key: string, value: unknown): Record<string, string> {
  return { [key]: value ? stringify({ [key]: value }, { lineWidth: 0 }) : '' };
}

/** A list that is split at its commas cannot hold `{a,b}`. */
export function withoutBraces(pattern: string): string[] {
  const [, before, choices, after = ''] = /^([^{]*)\{([^{}]*)\}(.*)$/.exec(pattern) ?? [];
  return choices?.split(',').flatMap((choice) => withoutBraces(`${before ?? ''}${choice}${after}`)) ?? [pattern];
}

export const GITHUB_RULES: RuleSyntax = {
  folder: '.github/instructions',
  ending: '.instructions.md',
  entriesOf: ({ paths = [], trigger }) => ({
    ...(trigger && yamlEntry('description', oneLine(trigger))),
    ...yamlEntry('applyTo', paths.flatMap(withoutBraces).join(',')),
  }),
};
