import { readFileSync, writeFileSync } from 'node:fs';
import { mapConcurrently, sum } from '../../src/base/collections';
import { compareVersions } from '../../src/base/versions';
import type { Release } from '../../src/clients/codex/releases';
import { catalogOf, type CatalogEntry } from './codexCatalog';
import { codex } from './drivers/codex';
import { folderOf } from './install';
import type { Recorder } from './recorder';
import { costOf, type Content } from './request';
import type { Workspace } from './workspace';

const FILE = new URL('../../src/clients/codex/releases.json', import.meta.url);
const OTHER: CatalogEntry = {
  slug: 'other',
  priority: Infinity,
  visibility: 'hide',
  context_window: 272_000,
  max_context_window: 272_000,
  tool_mode: 'unknown',
};

type Variants = Readonly<Record<string, string>>;

/** Measured once for the models that have the same tools. */
const BY_FAMILY: Variants = {
  'role:sample': 'agents.sample.description = "Sample."',
  noWeb: 'web_search = "disabled"',
  server:
    'mcp_servers.sample = { command = "node", args = ["%FIXTURE_SERVER%", "%PROJECT%/sample.json"], required = true }',
};
/** Measured on the default model. */
const SETTINGS: Variants = {
  neverAsks: 'approval_policy = "never"',
  unrestricted: 'approval_policy = "never"\nsandbox_mode = "danger-full-access"',
};
/** Older releases are taken to be like the pinned one in these. */
const PINNED_SETTINGS: Variants = {
  withDescriptions: 'features.omit_skill_descriptions = false',
  fullAccess: 'sandbox_mode = "danger-full-access"',
  readOnly: 'sandbox_mode = "read-only"',
  noPermissions: 'include_permissions_instructions = false',
  noEnvironment: 'include_environment_context = false',
  noShell: 'features.shell_tool = false',
  planTool: 'tools.update_plan.enabled = true',
};
/** Releases before 0.145.0 do not start with it. */
const NO_AGENTS: Variants = { noAgents: 'agents.enabled = false' };
const PINNED_BY_MODEL: Variants = { ...NO_AGENTS, noPersonality: 'personality = "none"' };

/** Measures a release of Codex, and stores it beside the others. */
export async function writeCodexRelease(recorder: Recorder, jobs: number): Promise<void> {
  const { npm } = recorder.driver;
  const isPinned = npm.version === codex.npm.version;
  const catalog = [...catalogOf(folderOf(npm)), OTHER];
  const { slug: usual } = catalog[0] ?? OTHER;
  const counter = await recorder.counterFor(usual);
  const record = (model: string, config?: string): Promise<Content> => recorder.record(workspaceOf(model, config));
  const weigh = async (model: string, config?: string): Promise<number> => {
    const { text, tools } = costOf(withoutSample(await record(model, config)), counter);
    return text + sum(Object.values(tools).map((tokens) => tokens ?? 0));
  };
  const differences = async (model: string, variants: Variants, atOnce = 1): Promise<Record<string, number>> =>
    Object.fromEntries(
      await mapConcurrently(
        Object.entries(variants),
        atOnce,
        async ([name, config]) => [name, (await weigh(model, config)) - (await weigh(model))] as const,
      ),
    );
  const byFamily = { ...BY_FAMILY, ...(compareVersions(npm.version, '0.145.0') >= 0 && NO_AGENTS) };
  const familyOf = ({ tool_mode, multi_agent_version }: CatalogEntry): string => `${tool_mode} ${multi_agent_version}`;
  await mapConcurrently(catalog, jobs, ({ slug }) => record(slug));
  const heads = catalog.map((entry) => catalog.find((other) => familyOf(other) === familyOf(entry))?.slug ?? usual);
  for (const head of new Set(heads)) await differences(head, byFamily, jobs);
  const models = await mapConcurrently([...catalog.entries()], jobs, async ([index, entry]) => {
    const { prompt = '', listing = '' } = codex.lines(await record(entry.slug));
    const row = {
      windows: [entry.context_window, entry.max_context_window],
      tokens: await weigh(entry.slug),
      prompt: counter.text(prompt),
      listing: counter.text(listing),
      variants: {
        ...(await differences(heads[index] ?? usual, byFamily)),
        ...(isPinned && (await differences(entry.slug, PINNED_BY_MODEL))),
      },
    };
    return [entry.slug, row] as const;
  });
  const skills = Object.entries(codex.lines(await record(usual))).filter(([key]) => key.startsWith('skill:'));
  const bare = (line: string): string => line.replace(/: .* \(file:/, ': (file:');
  const release: Release = {
    skills: Object.fromEntries(skills.map(([key, line]) => [key, [counter.text(line), line.trimEnd().length]])),
    settings: {
      withDescriptions: 0,
      withoutDescriptions: sum(skills.map(([, line]) => counter.text(bare(line)) - counter.text(line))),
      ...(await differences(usual, { ...SETTINGS, ...(isPinned && PINNED_SETTINGS) }, jobs)),
    },
    models: Object.fromEntries(models),
  };
  const stored = JSON.parse(readFileSync(FILE, 'utf8')) as Record<string, Release>;
  writeFileSync(FILE, serialised({ ...stored, [npm.version]: release }));
}

function workspaceOf(model: string, config?: string): Workspace {
  if (config === undefined) return { name: 'empty', model };
  const catalog = { tools: [{ name: 'find', description: 'Finds.', inputSchema: { type: 'object' } }] };
  return { name: config, model, files: { '~/.codex/config.toml': config, 'sample.json': JSON.stringify(catalog) } };
}

/** The product counts a server's own line and tools itself. */
function withoutSample({ texts, tools }: Content): Content {
  const strip = (text = ''): string => text.replace(/^- (mcp__)?sample\b.*\n/m, '');
  return {
    texts: texts.map(strip),
    tools: tools
      .filter(({ name }) => !name.startsWith('mcp__sample'))
      .map((tool) => ({ ...tool, description: strip(tool.description) })),
  };
}

/** The newest release first, and one model a line. */
function serialised(releases: Readonly<Record<string, Release>>): string {
  const blocks = Object.entries(releases)
    .sort(([a], [b]) => compareVersions(b, a))
    .map(([version, { models, ...rest }]) => {
      const rows = Object.entries(models).map(([model, row]) => `    "${model}": ${JSON.stringify(row)}`);
      return `  "${version}": ${JSON.stringify(rest).slice(0, -1)},"models":{\n${rows.join(',\n')}\n  }}`;
    });
  return `{\n${blocks.join(',\n')}\n}\n`;
}
