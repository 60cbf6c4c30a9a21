import type { Random } from '../../../src/base/random';
import { asObject, mergeDeep, type JsonObject } from '../../../src/base/values';
import { tryParseJson } from '../../../src/formats/json';
import { enabling, everywhere, marketplace, pathsTo, workflow, type MarketPlugin } from '../fixtures/claudeCodePlugins';
import { described, json } from '../fixtures/parts';
import { printingHook } from '../hooks';
import type { Workspace } from '../workspace';

type Generated = Omit<Workspace, 'name'>;

const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'SessionEnd'];

/** Adds a marketplace and hooks to a random workspace, and merges them into the settings that it has. */
export function withPluginsAndHooks(workspace: Generated, random: Random): Generated {
  const names = Array.from({ length: 1 + random.below(3) }, (_, index) => `pack${index}`);
  const plugins = Object.fromEntries(names.map((name) => [name, plugin(random, name)]));
  const enabled = enabling(
    'shop',
    names.filter(() => random.chance(0.85)),
  );
  const added = {
    ...marketplace('shop', plugins, random.chance(0.5)),
    '~/.claude/settings.json': json({ ...enabled, hooks: hooks(random, 'user') }),
    '.claude/settings.local.json': json({ hooks: hooks(random, 'local'), disableAllHooks: random.chance(0.1) }),
  };
  const files = { ...workspace.files };
  for (const [path, text] of Object.entries(added)) {
    const earlier = files[path];
    const parsed = typeof earlier === 'string' ? tryParseJson(earlier.trim()) : undefined;
    if (earlier === undefined) files[path] = text;
    else if (parsed) files[path] = json(mergeDeep(asObject(parsed), asObject(JSON.parse(text))));
  }
  return { ...workspace, files };
}

function hooks(random: Random, name: string): JsonObject {
  const events = EVENTS.filter(() => random.chance(0.3));
  return events.map((event) => printingHook(event, name, random.chance(0.4))).reduce(mergeDeep, {});
}

function plugin(random: Random, name: string): MarketPlugin {
  const some = (fields: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(fields).filter(() => random.chance(0.4)));
  const ownHooks = random.pick(['./more-hooks.json', hooks(random, `${name}_manifest`)]);
  return {
    entry: some({ ...pathsTo('listed'), strict: random.chance(0.5) }),
    manifest: random.chance(0.7) ? some({ ...pathsTo('own'), hooks: ownHooks }) : undefined,
    files: {
      ...everywhere(name),
      'agents/team/deep.md': described('deep', `${name}_deep`),
      'skills/folder/SKILL.md': described(random.pick(['folder', 'field']), `${name}_folder`),
      'hooks/hooks.json': json({ hooks: hooks(random, `${name}_usual`) }),
      'more-hooks.json': json({ hooks: hooks(random, `${name}_more`) }),
      ...(random.chance(0.3) && { 'workflows/flow.js': workflow(`${name}flow`) }),
    },
  };
}
