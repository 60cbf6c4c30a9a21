import fs from 'node:fs';
import { Scratch, server, skill, tool } from '../../test/support/workspace';

export const SIZES = [
  { label: 'usual size', scale: 1 },
  { label: 'ten times', scale: 10 },
] as const;

const SKILLS = 30;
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

function subject(index: number): { name: string; description: string } {
  const verb = VERBS[index % VERBS.length];
  const noun = NOUNS[Math.floor(index / VERBS.length) % NOUNS.length];
  const region = word(NOUNS, index);
  return {
    name: `${verb}-${noun}-${region}`,
    description: `Use this to ${verb} a ${noun} of one ${region}. ${sentence(index)} ${sentence(index + 5_000)}`,
  };
}

/** A Claude Code project of 30 skills and 100 tools, times `scale`, whose real servers have been measured. */
export async function benchWorkspace(scale: number): Promise<Scratch> {
  const scratch = new Scratch({ 'CLAUDE.md': `# Shop\n\n${sections(16, 0)}` });
  for (let index = 0; index < SKILLS * scale; index++) {
    const { name, description } = subject(index);
    scratch.write({ [`.claude/skills/${name}/SKILL.md`]: skill(name, description, '', sections(8, index + 1)) });
  }
  const servers = Array.from({ length: SERVERS }, (_, number) => {
    const count = TOOLS_A_SERVER * scale;
    const tools = Array.from({ length: count }, (_unused, index) => {
      const { name, description } = subject(SKILLS * scale + number * count + index);
      return tool(name.replaceAll('-', '_'), description, ['id', 'filter', 'owner', 'cursor']);
    });
    scratch.write({ [`~/catalog${number}.json`]: { tools } });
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
