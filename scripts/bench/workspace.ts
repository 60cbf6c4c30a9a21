import fs from 'node:fs';
import path from 'node:path';
import { procedure, Scratch, server, skill } from '../../test/support/workspace';

export const SIZES = [
  { label: 'usual size', scale: 1 },
  { label: 'ten times', scale: 10 },
] as const;

const SKILLS = 30;
const PROCEDURES = 3;
const SERVERS = 5;
const TOOLS_A_SERVER = 20;
const VERBS = 'list create update archive search export approve merge price schedule'.split(' ');
const NOUNS = (
  'invoice parcel customer ticket supplier warehouse refund contract shipment product voucher payment ' +
  'address review budget campaign driver route pallet licence meeting survey receipt account branch ' +
  'report quote tariff claim sample'
).split(' ');

function word(words: readonly string[], seed: number): string {
  return words[(Math.imul(seed + 1, 0x9e3779b1) >>> 12) % words.length] ?? '';
}

/** No two texts are equal, since the product remembers counts by content. */
function sentence(seed: number): string {
  const [first, second, third] = [1, 2, 3].map((place) => word(NOUNS, seed * seed + place * 977));
  return `Check the ${first} against its ${second}, then ${word(VERBS, seed)} the ${third} under rule ${seed}.`;
}

function sections(count: number, seed: number): string {
  return Array.from({ length: count }, (_, index) => {
    const lines = [0, 1, 2, 3, 4, 5].map((line) => `- ${sentence(seed * 100 + index * 6 + line)}`);
    return `## Part ${index + 1}\n\n${lines.join('\n')}\n`;
  }).join('\n');
}

interface Described {
  readonly name: string;
  readonly description?: string;
}

/** `count` real definitions, spread evenly over the folder's. Where they run out, they come again under a number. */
function realItems(folder: string, count: number): Described[] {
  const all = fs
    .readdirSync(folder)
    .flatMap((name) => (JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')) as { tools: Described[] }).tools);
  const stride = Math.max(1, Math.floor(all.length / count));
  return Array.from({ length: count }, (_, index) => {
    const item = all[(index * stride) % all.length] as Described;
    const name = `${item.name.replace(/[^\w-]/g, '-')}-${index}`;
    return { ...item, name, description: `${item.description ?? ''} Edition ${index}.` };
  });
}

/**
 * A Claude Code project of 30 skills, 100 tools and 3 procedures to move, times `scale`, whose real servers have been
 * measured. `data` holds `catalogs/servers/*.json` and `skills/servers/*.json`.
 */
export async function benchWorkspace(data: string, scale: number): Promise<Scratch> {
  const procedures = Array.from({ length: PROCEDURES * scale }, (_, index) => procedure(`Job ${index}`));
  const scratch = new Scratch({ 'CLAUDE.md': `# Shop\n\n${sections(16, 0)}\n${procedures.join('')}` });
  for (const [index, { name, description }] of realItems(path.join(data, 'skills/servers'), SKILLS * scale).entries()) {
    const text = skill(name, JSON.stringify(description), '', sections(8, index + 1));
    scratch.write({ [`.claude/skills/${name}/SKILL.md`]: text });
  }
  const count = TOOLS_A_SERVER * scale;
  const tools = realItems(path.join(data, 'catalogs/servers'), SERVERS * count);
  const servers = Array.from({ length: SERVERS }, (_, number) => {
    scratch.write({ [`~/catalog${number}.json`]: { tools: tools.slice(number * count, (number + 1) * count) } });
    return [`shop${number}`, server(scratch.path(`~/catalog${number}.json`))] as const;
  });
  scratch.write({ '.mcp.json': { mcpServers: Object.fromEntries(servers) } }).commit();
  const { stdout, stderr } = await scratch.cli('report', '--measure');
  if (stderr.match(new RegExp(`measured \\w+: ${TOOLS_A_SERVER * scale} tools`, 'g'))?.length !== SERVERS)
    throw new Error(`The servers were not measured:\n${stderr}${stdout}`);
  return scratch;
}

export function addUnrelatedFiles(scratch: Scratch, count: number): void {
  for (let index = 0; index < count; index++) {
    const folder = scratch.path(`src/area${Math.floor(index / 2_500)}/part${Math.floor(index / 50)}`);
    if (index % 50 === 0) fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(`${folder}/file${index}.ts`, '');
  }
}
