import { basename, dirname, join, resolve } from 'node:path';
import { memoByKey, memoByObject } from '../base/memo';
import { asArray, asObject, asString, asStrings, isObject, valueAt, type JsonObject } from '../base/values';
import { ancestors, relativeSlashed } from '../files/paths';
import { readIfPossible, type FileTree } from '../files/tree';
import { findGitRoot, walk } from '../files/walk';
import { parseFrontMatter } from './frontMatter';
import { parseJson } from './json';
import { parseToml } from './toml';

/** The program that writes a file, and the file or folder that it writes it from. */
export interface Generator {
  readonly tool: string;
  readonly source: string;
  /** The folder of all its sources. */
  readonly inputs: string;
}

/** What an agent's file is to a generator. `name` is absent for a file that several sources are joined into. */
interface Output {
  readonly feature: string;
  /** The generators' names for the agents that read it. */
  readonly agents: RegExp;
  readonly name?: string;
}

const FEATURES: readonly (readonly [string, RegExp])[] = [
  ['rules', /^(?:(?:\.claude\/)?CLAUDE\.md|AGENTS\.md|GEMINI\.md|\.cursorrules|\.github\/copilot-instructions\.md)$/],
  ['rules', /^\.\w+\/(?:rules|memories|instructions)\/(.+?)(?:\.instructions)?\.mdc?$/],
  ['skills', /^\.\w+\/skills?\/([^/]+)\/./],
  ['commands', /^\.\w+\/(?:commands?|prompts)\/(.+?)(?:\.prompt)?\.(?:md|toml)$/],
  ['subagents', /^\.\w+\/(?:agents?|subagents)\/(.+?)(?:\.agent)?\.(?:md|toml)$/],
  ['mcp', /^(?:\.mcp\.json|\.\w+\/mcp\.json|\.codex\/config\.toml|\.gemini\/settings\.json|opencode\.jsonc?)$/],
  ['permissions', /^(?:\.claude\/settings\.json|\.gemini\/settings\.json|opencode\.jsonc?)$/],
];

const AGENTS: readonly (readonly [RegExp, RegExp])[] = [
  [/^(CLAUDE|\.claude|\.mcp)\b/, /^claude/],
  [/^\.cursor/, /^cursor/],
  [/^\.(github|vscode)\b/, /^copilot/],
  [/^(GEMINI|\.gemini)\b/, /^gemini/],
  [/^\.codex\b/, /^codex/],
  [/^\.?opencode\b/, /^opencode/],
  [/^(AGENTS|\.agents)\b/, /^(agents|codex|opencode|amp|jules|factory|kilo)/],
];

function outputsAt(name: string): Output[] {
  const agents = AGENTS.find(([files]) => files.test(name))?.[1];
  return FEATURES.flatMap(([feature, pattern]) => {
    const match = pattern.exec(name);
    return agents && match ? { feature, agents, name: match[1] } : [];
  });
}

function jsonAt(tree: FileTree, path: string): JsonObject {
  const file = readIfPossible(tree, path);
  return asObject(file && parseJson(file, 'jsonc').value);
}

function existing(tree: FileTree, folder: string, ...names: string[]): string | undefined {
  return names.map((name) => join(folder, name)).find((path) => tree.kind(path));
}

/** A list of names, or a map from each name to its options. */
function namesIn(value: unknown): string[] {
  return isObject(value) ? Object.keys(value).filter((key) => value[key]) : asStrings(value);
}

function rulesyncSource(tree: FileTree, folder: string, path: string): string | undefined {
  const config = jsonAt(tree, join(folder, 'rulesync.jsonc'));
  // Without a setting, the command line may name anything.
  const { targets = '*', features = '*', outputRoots = config.baseDirs ?? '.' } = config;
  const isWritten = ({ feature, agents }: Output): boolean =>
    namesIn(targets).some((target) => {
      const own = valueAt(targets, [target]) ?? valueAt(features, [target]) ?? features;
      return (target === '*' || agents.test(target)) && namesIn(own).some((name) => [feature, '*'].includes(name));
    });
  const roots = isObject(outputRoots) ? Object.values(outputRoots).flatMap(asStrings) : asStrings(outputRoots);
  const inputs = join(folder, '.rulesync');
  const sourceOf = ({ feature, name }: Output): string | undefined => {
    const sources = join(inputs, feature);
    if (name !== undefined) {
      // With `delete`, it empties the folder of all that it did not write.
      const own = existing(tree, sources, `${name}.md`, `${name}/SKILL.md`, `.curated/${name}`);
      return own ?? (config.delete === true && 'targets' in config ? existing(tree, inputs, feature) : undefined);
    }
    if (feature !== 'rules') return existing(tree, inputs, `${feature}.jsonc`, `${feature}.json`, `.${feature}.json`);
    return walk(tree, sources, (file) => file.endsWith('.md')).files.find((rule) => {
      const file = readIfPossible(tree, rule);
      return file && parseFrontMatter(file).repaired?.root === true;
    });
  };
  const outputs = roots.flatMap((root) => outputsAt(relativeSlashed(resolve(folder, root), path)));
  return outputs.filter(isWritten).map(sourceOf).find(Boolean);
}

function rulerSource(tree: FileTree, folder: string, path: string): string | undefined {
  const inputs = join(folder, '.ruler');
  const file = readIfPossible(tree, join(inputs, 'ruler.toml'));
  const config = asObject(file && parseToml(file).value);
  const settings = Object.entries(asObject(config.agents)).map(([id, fields]) => [id, asObject(fields)] as const);
  const switched = (enabled: boolean): string[] => settings.flatMap(([id, own]) => (own.enabled === enabled ? id : []));
  const defaults = asStrings(config.default_agents);
  const chosen = [...(defaults.length > 0 ? defaults : ['claude', 'codex', 'cursor', 'copilot', 'gemini', 'opencode'])]
    .filter((id) => !switched(false).includes(id))
    .concat(switched(true));
  const rules = existing(tree, inputs, 'AGENTS.md', 'instructions.md') ?? inputs;
  const isNamed = settings.some(([id, own]) => {
    const written = asString(own.output_path ?? own.output_path_instructions);
    return chosen.includes(id) && written !== undefined && resolve(folder, written) === path;
  });
  const name = relativeSlashed(folder, path);
  if (isNamed) return rules;
  // It writes AGENTS.md for nearly every agent but Claude Code.
  if (name === 'AGENTS.md') return chosen.some((id) => !/^(claude|cline|warp)/.test(id)) ? rules : undefined;
  const sourceOf = ({ feature, name: own }: Output): string | undefined => {
    if (feature === 'rules') return name === 'CLAUDE.md' ? rules : undefined;
    if (feature === 'mcp') return config.mcp_servers ? file?.path : existing(tree, inputs, 'mcp.json');
    return own && existing(tree, join(inputs, feature.replace(/^sub/, '')), `${own}.md`, `${own}/SKILL.md`);
  };
  const outputs = outputsAt(name).filter(({ agents }) => chosen.some((id) => agents.test(id)));
  return outputs.map(sourceOf).find(Boolean);
}

function lnaiSource(tree: FileTree, folder: string, path: string): string | undefined {
  const { tools } = jsonAt(tree, join(folder, '.ai', '.lnai-manifest.json'));
  const files = Object.values(asObject(tools)).flatMap((tool) => asArray(valueAt(tool, ['files'])));
  const isListed = files.some((file) => valueAt(file, ['path']) === relativeSlashed(folder, path));
  return isListed ? join(folder, '.ai') : undefined;
}

const GENERATORS = [
  { tool: 'rulesync', inputs: '.rulesync', sourceOf: rulesyncSource },
  { tool: 'Ruler', inputs: '.ruler', sourceOf: rulerSource },
  { tool: 'LNAI', inputs: '.ai', sourceOf: lnaiSource },
];

const lookups = memoByObject((tree: FileTree) =>
  memoByKey((written): Generator | undefined => {
    const path = tree.realPath(written);
    const folders = ancestors(dirname(path), findGitRoot(tree, dirname(path)));
    if (folders.some((folder) => GENERATORS.some(({ inputs }) => basename(folder) === inputs))) return undefined;
    for (const folder of folders)
      for (const { tool, inputs, sourceOf } of GENERATORS) {
        const source = tree.kind(join(folder, inputs)) === 'folder' && sourceOf(tree, folder, path);
        if (source) return { tool, source, inputs: join(folder, inputs) };
      }
    return undefined;
  }),
);

/** Such files carry no marker, so each generator's own configuration says which they are. */
export function generatorOf(tree: FileTree, path: string): Generator | undefined {
  return lookups(tree)(path);
}

/** `nameOf` shows a path. */
export function generatedNote({ tool, source }: Generator, path: string, nameOf: (path: string) => string): string {
  return `${tool} writes ${nameOf(path)} from ${nameOf(source)}, so make the change there.`;
}
