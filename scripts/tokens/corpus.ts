import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, extname, join, relative } from 'node:path';
import { groupBy, uniqueBy } from '../../src/base/collections';
import { seededRandom } from '../../src/base/random';
import { asArray, asObject, asString } from '../../src/base/values';
import { toolDefinitionOf } from '../../src/formats/toolDefinitions';
import { renderTool } from '../../src/tokens/toolFormats';
import { declarationSource, readJson, readLines, serverSource, sourceOf, type Passage, type Recording } from './data';

const CODE = /\.(js|ts|py|go|rs|rb|pm|h|tcc|ml|mli|d|rkt|lua|php|css|scss|sh|vim|json|toml|ya?ml|xml)$/;
const PASSAGE_LENGTH = 700;
/** Characters taken from one source, so that none outweighs the rest. */
const SHARES: Readonly<Record<string, number>> = {
  agent: 600_000,
  markdown: 25_000,
  manual: 400_000,
  code: 90_000,
  prose: 40_000,
  messages: 10_000,
  declaration: 7_000,
  paths: 4_000,
};

export function filesBelow(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => join(entry.parentPath, entry.name)).sort();
}

/** A seeded sample of every kind of text in the unpacked packages of `corpus`, and of the tools in `data`. */
export function collectPassages(data: string, corpus: string): Passage[] {
  const random = seededRandom(1);
  const files = filesBelow(corpus).map((path) => ({ path, name: relative(corpus, path) }));
  const classified = files.flatMap(({ path, name }) => classify(name, path) ?? []);
  const sampled = [...groupBy(classified, ({ kind, source }) => `${kind} ${source}`).values()].flatMap((group) => {
    const { kind, source } = group[0];
    const wanted = (SHARES[kind] ?? 0) / PASSAGE_LENGTH;
    const texts: string[] = [];
    for (const { path } of random.shuffled(group)) {
      if (texts.length >= wanted) break;
      const passages = random.shuffled(split(textOf(path, source)));
      texts.push(...passages.slice(0, Math.max(kind === 'agent' ? 40 : 8, wanted / group.length)));
    }
    return texts.map((text) => ({ kind, source, text }));
  });
  const listings = [...groupBy(files, ({ name }) => name.split('/')[0])].flatMap(([source = '', group]) => {
    const paths = random.shuffled(group).map(({ name }) => name);
    return split(paths.join('\n').slice(0, SHARES.paths)).map((text) => ({ kind: 'paths', source, text }));
  });
  return uniqueBy([...sampled, ...listings, ...toolPassages(data), ...skillPassages(data)], ({ text }) => text);
}

function classify(name: string, path: string): { kind: string; source: string; path: string } | undefined {
  const [top = '', second = ''] = name.split('/');
  const as = (kind: string, source: string): ReturnType<typeof classify> => ({ kind, source, path });
  const locale = /\/locale\/(\w+)\/.*\.mo$/.exec(name) ?? /\/html\/([\w-]+)\/.*\.html$/.exec(name);
  if (locale) return as(name.endsWith('.mo') ? 'messages' : 'prose', `${top}/${locale[1]}`);
  if (/^udhr\/declaration/.test(name))
    return as('declaration', declarationSource(basename(name), readFileSync(path, 'utf8')));
  if (/\/tutor\.[\w.]*utf-8$/.test(name)) return as('messages', basename(name));
  if (name.includes('/demos/')) return as('code', top);
  if (top === 'agents') return name.endsWith('.md') ? as('agent', second) : undefined;
  if (top === 'manuals') return name.endsWith('.md') ? as('manual', second) : undefined;
  if (name.endsWith('.md'))
    return /licen[cs]e|change|history/i.test(name) ? undefined : as('markdown', top === 'npm' ? second : top);
  return CODE.test(name) ? as('code', extname(name)) : undefined;
}

function textOf(path: string, source: string): string {
  if (path.endsWith('.mo')) {
    const catalog = execFileSync('msgunfmt', ['--no-wrap', path], { encoding: 'utf8', stdio: 'pipe' });
    const messages = [...catalog.matchAll(/^msgstr "(.{15,})"$/gm)].map(([, message]) => message);
    return messages.join('\n').replace(/\\n|[_\\]/g, '');
  }
  const text = readFileSync(path, 'utf8');
  if (!path.endsWith('.html')) return text;
  const paragraphs = [...text.matchAll(/<p>(.*?)<\/p>|<div class="para">(.*?)<\/div>/gs)].map(([, plain, styled]) =>
    (plain ?? styled ?? '').replace(/<[^>]*>/g, '').trim(),
  );
  // A translated manual keeps the paragraphs that nobody has translated yet.
  const translated = (paragraph: string): boolean => /en-US|udhr/.test(source) || !/\b(the|and|with)\b/.test(paragraph);
  return paragraphs.filter(translated).join('\n');
}

/** Cuts at line ends, and leaves out minified files and embedded data. */
function split(text: string): string[] {
  const passages = text.match(new RegExp(`[^]{1,${PASSAGE_LENGTH}}.*\\s*`, 'g')) ?? [];
  return passages.filter((passage) => passage.length < 4 * PASSAGE_LENGTH);
}

function toolsOf(holder: unknown): Record<string, unknown>[] {
  return asArray(asObject(holder).tools).map(asObject);
}

function toolPassages(data: string): Passage[] {
  const recordings = readLines<Recording>(join(data, 'tokens/claude.jsonl')).filter(({ kind }) => kind === 'mcp');
  const selection = asArray(readJson(join(data, 'selection/cases.json')));
  const catalogs = [
    ...filesBelow(join(data, 'catalogs/servers')).map(
      (path) => [serverSource(basename(path)), readJson(path)] as const,
    ),
    ...recordings.map((recording) => [sourceOf(recording), recording.request] as const),
    ...selection.slice(0, 100).map((entry) => ['selection', entry] as const),
  ];
  return catalogs.flatMap(([source, catalog]) =>
    toolsOf(catalog)
      .flatMap((tool) => toolDefinitionOf(tool) ?? [])
      .flatMap((tool) => [
        { kind: 'tool', source, text: renderTool(tool, 'claude-new') },
        { kind: 'gemini tool', source, text: renderTool(tool, 'gemini') },
        { kind: 'description', source, text: tool.description ?? '' },
        { kind: 'tool name', source, text: `mcp__${basename(source)}__${tool.name}\n` },
      ]),
  );
}

function skillPassages(data: string): Passage[] {
  return filesBelow(join(data, 'skills/servers')).flatMap((path) => {
    const catalog = readJson(path);
    const source = basename(asString(asObject(catalog).repo) ?? path);
    return toolsOf(catalog).flatMap((skill) => {
      const [name, description, location] = [skill.name, skill.description, skill.path].map(asString);
      const tagged = Object.entries({ name, description, location }).map(
        ([tag, text]) => `    <${tag}>${text}</${tag}>\n`,
      );
      return [
        { kind: 'description', source, text: `- ${name}: ${description}\n` },
        { kind: 'listing', source, text: `  <skill>\n${tagged.join('')}  </skill>\n` },
      ];
    });
  });
}
