import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { analyse } from '../support/analyse';
import type { Files } from '../support/workspace';

interface Entry {
  name: string;
  description: string;
}
interface Format {
  files(entries: Entry[]): Record<string, string>;
  client?: string;
}

const YAML_STYLES = ['PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_FOLDED', 'BLOCK_LITERAL'] as const;
const agent = (file: string) => `version: 1\nagents:\n  desk:\n    model: claude-opus-4-5\n    tools: [${file}]\n`;
const sources = (file: string) => `version: 1\nsources: [${file}]\n`;
const yaml = (value: unknown, style: (typeof YAML_STYLES)[number]) =>
  stringify(value, { defaultStringType: style, defaultKeyType: 'PLAIN', lineWidth: 40 });
const quoted = (text: string, quote: string) =>
  quote + text.replaceAll('\\', '\\\\').replaceAll(quote.charAt(0), `\\${quote.charAt(0)}`) + quote;
const skill = (name: string, description: string) => ({
  [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\n# Kept.\n${description}license: MIT\n---\nSteps.\n`,
});

const FORMATS: Record<string, Format> = {
  JSON: {
    client: 'desk',
    files: (entries) => ({ 'context-rent.yaml': agent('tools.json'), 'tools.json': JSON.stringify(entries, null, 2) }),
  },
};
for (const style of YAML_STYLES) {
  FORMATS[`YAML, ${style}`] = {
    client: 'desk',
    files: (entries) => ({
      'context-rent.yaml': agent('tools.yaml'),
      'tools.yaml': entries.map((entry) => `${yaml([entry], style)}# Kept.\n`).join(''),
    }),
  };
  FORMATS[`front matter, ${style}`] = {
    client: 'claude-code',
    files: (entries) =>
      Object.assign({}, ...entries.map(({ name, description }) => skill(name, yaml({ description }, style)))) as Record<
        string,
        string
      >,
  };
}
for (const quote of ["'", '"', '`']) {
  FORMATS[`TypeScript, ${quote}`] = {
    files: (entries) => ({
      'context-rent.yaml': sources('server.ts'),
      'server.ts': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\n${entries.map(({ name, description }) => `server.registerTool('${name}', { description: ${quoted(description, quote)} }, run); // Kept.\n`).join('')}`,
    }),
  };
}
for (const quote of ['"""', "'"]) {
  FORMATS[`Python, ${quote}`] = {
    files: (entries) => ({
      'context-rent.yaml': sources('server.py'),
      'server.py': `from mcp.server.fastmcp import FastMCP\n${entries.map(({ name, description }) => `@mcp.tool(name="${name}")  # Kept.\ndef run():\n    ${quoted(description, quote)}\n    return 1\n`).join('')}`,
    }),
  };
}

const cases = fc.record({
  names: fc.constantFrom(
    ['search_orders', 'find_orders'],
    ['search-orders', 'find-orders'],
    ['searchOrders', 'findOrders'],
    ['search', 'find'],
  ),
  opening: fc.constantFrom(
    'Search customer orders by delivery address and status',
    'Busca los pedidos de un cliente por dirección y estado',
    '按收货地址和状态搜索客户订单',
    '배송 주소와 상태로 고객 주문을 검색합니다',
  ),
  extras: fc.array(
    fc.constantFrom(' "open"', " 'late'", ': all', ' #7', ' café', ' 订单', ' C:\\new', ' [a, b]', ' `x`'),
    { maxLength: 3 },
  ),
  ending: fc.constantFrom('', '.', ':', '!', '。', '. '),
  hasBom: fc.boolean(),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  pick: fc.nat(),
});

type Analysed = Awaited<ReturnType<typeof analyse>>;
const warnings = ({ findings }: Analysed) =>
  findings.filter(({ severity }) => severity === 'warning' || severity === 'error');
const keyOf = ({ rule, subjects }: Analysed['findings'][number]) => `${rule} ${[...subjects].sort().join()}`;
const descriptions = ({ analysis }: Analysed) =>
  analysis.lintInput().choices.map(({ description }) => description.trim());
const read = ({ scratch }: Analysed, file: string) => fs.readFileSync(path.join(scratch.dir, file), 'utf8');

/** Types the case into the first blank, and a name into the second. */
function fillIn({ analysis, apply }: Analysed, name: string) {
  const { file } = analysis.lintInput().choices.find(({ description }) => description.includes('____'))!.site!;
  return apply(
    [...file.text.matchAll(/____/g)].map(({ index: start }, nth) => ({
      type: 'replace',
      path: file.path,
      start,
      end: start + 4,
      text: nth === 0 ? 'refunds' : name,
    })),
  );
}

describe('fixes to descriptions', function () {
  this.timeout(120_000);

  for (const [index, [title, format]] of Object.entries(FORMATS).entries()) {
    it(`clear their finding once filled in, and change nothing else in ${title}`, async () => {
      const property = fc.asyncProperty(cases, async ({ names, opening, extras, ending, hasBom, lineEnd, pick }) => {
        const mark = hasBom ? '\uFEFF' : '';
        const written = format.files(names.map((name) => ({ name, description: opening + extras.join('') + ending })));
        const files = Object.fromEntries(
          Object.entries(written).map(([file, text]) => [file, mark + text.replaceAll('\n', lineEnd)]),
        );
        const before = await analyse(files, { client: format.client });
        const offered = before.findings.flatMap((finding) =>
          (finding.fixes ?? []).filter(({ refine }) => refine).map((fix) => ({ finding, fix })),
        );
        const { finding, fix } = offered[pick % offered.length] ?? assert.fail('no fix is offered');
        const blank = await before.apply(fix.edits);
        assert.ok(blank.findings.map(keyOf).includes(keyOf(finding)), 'the blank counts as guidance');
        const after = await fillIn(blank, names[0]);

        assert.ok(!after.findings.map(keyOf).includes(keyOf(finding)), 'the finding stays');
        assert.deepEqual(
          warnings(after)
            .map(keyOf)
            .filter((key) => !warnings(before).map(keyOf).includes(key)),
          [],
        );
        const [old, now] = [descriptions(before), descriptions(after)];
        assert.deepEqual(
          now.map((text, at) => text.startsWith(old[at] ?? '?')),
          [true, true],
        );
        assert.equal(now.filter((text, at) => text !== old[at] && text.includes('refunds')).length, 1);
        const changed = Object.entries(files).filter(([file, text]) => read(after, file) !== text);
        assert.equal(changed.length, 1);
        for (const [file, text] of changed) assertOnlyDescriptionChanged(file, text, read(after, file));
      });
      await fc.assert(property, { seed: 5 + index, numRuns: 12, endOnFailure: true });
    });
  }
});

function assertOnlyDescriptionChanged(file: string, before: string, after: string) {
  assert.equal(after.startsWith('\uFEFF'), before.startsWith('\uFEFF'));
  assert.equal(after.split('Kept.').length, before.split('Kept.').length);
  assert.equal(/(?<!\r)\n/.test(after), /(?<!\r)\n/.test(before));
  if (/\.(ts|py)$/.test(file)) {
    const withoutStrings = (text: string) => text.replace(/("""|["'`])(?:\\.|[^\\\n])*?\1/g, '$1');
    assert.equal(withoutStrings(after), withoutStrings(before));
    return;
  }
  const rest = (text: string): unknown => {
    const drop = (key: unknown, value: unknown) => (key === 'description' ? '' : value);
    const body = text.replace('\uFEFF', '');
    if (file.endsWith('.json')) return JSON.parse(body, drop);
    const [, matter = body, below] = body.split(/^---/m);
    return [parse(matter, drop), below];
  };
  assert.deepEqual(rest(after), rest(before));
}

describe('skills that point at each other', () => {
  const skills = (entries: Record<string, string>) =>
    analyse(
      Object.assign(
        {},
        ...Object.entries(entries).map(([name, text]) => skill(name, `description: ${text}\n`)),
      ) as Files,
      { client: 'claude-code' },
    );

  it('keeps a fix inside a folded block', async () => {
    const folded = '>-\n  Write release notes from the merged\n  pull requests of a version';
    const fixed = await (
      await skills({ 'release-notes': folded, 'write-release-notes': folded })
    ).fix('overlap', /^In release-notes/);
    assert.match(
      read(fixed, '.claude/skills/release-notes/SKILL.md'),
      /description: >-\n.*\n {2}pull requests of a version\. For ____, use write-release-notes instead\.\nlicense/,
    );
    assert.ok(!(await fillIn(fixed, '')).problems.includes('overlap'));
  });

  it('does not pair unrelated skills for their redirects', async () => {
    const { problems } = await skills({
      'resize-images': 'Resize product photos. Not for database schema migrations; use migrate-schema.',
      'migrate-schema': 'Write database schema migrations. Not for resizing product photos; use resize-images.',
    });
    assert.deepEqual(problems, []);
  });

  it('pairs two in Korean, until one names the other as its boundary', async () => {
    const text = '데이터베이스 스키마 변경을 검토하고 마이그레이션 파일을 작성한다.';
    const other = text.replace('작성한다', '생성한다');
    assert.match((await skills({ 'db-schema': text, 'db-migrate': other })).finding('overlap').message, /both say "/);
    const bounded = await skills({ 'db-schema': `${text} 운영 배포는 db-migrate가 담당한다.`, 'db-migrate': other });
    assert.deepEqual(bounded.problems, []);
  });
});
