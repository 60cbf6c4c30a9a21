import assert from 'node:assert/strict';
import { appendSentence } from '../../src/formats/stringSite';
import { analyse } from '../support/analyse';

const yaml = (text: string) => ['a.yaml', `- name: pack\n  description: ${text}\n- { name: weigh }\n`] as const;
const script = (text: string) => ['a.ts', `server.registerTool('pack', { description: ${text} }, run);\n`] as const;
const python = (text: string) => ['a.py', `@mcp.tool()\ndef pack():\n    ${text}\n    return 1\n`] as const;
const json = (text: string) => ['a.json', `[{"name": "pack", "description": ${text}}]`] as const;

/** What the description gains, as its reader sees it. */
async function gained([file, text]: readonly [string, string], sentence: string): Promise<string> {
  const config = /json|yaml/.test(file) ? `agents: { mine: { tools: ${file} } }` : `sources: [${file}]`;
  const before = await analyse({ 'context-rent.yaml': config, [file]: text });
  const { site, description } = before.analysis.lintInput().choices[0]!;
  const after = await before.apply([{ type: 'replace', path: site!.file.path, ...appendSentence(site!, sentence) }]);
  const now = after.analysis.lintInput().choices[0]!.description.trim();
  assert.ok(now.startsWith(description.trim()), now);
  assert.equal(/(?<!\r)\n/.test(after.scratch.read(file)), /(?<!\r)\n/.test(text));
  return now.slice(description.trim().length);
}

describe('a sentence that is added to a string', () => {
  const typed = String.raw`Not for Ann's "old" bug #12: see C:\new, [a].`;
  for (const written of [
    yaml('Packs a box # Kept.'),
    yaml("'Packs a box'"),
    yaml('"Packs a box"'),
    yaml('>\n    Packs a box'),
    ['a.yaml', '- { name: pack, description: Packs a box }\n'] as const,
    json('"Packs a box"'),
    script("'Packs a box'"),
    script('`Packs a box`'),
    python('"""Packs a box"""'),
    python("'Packs a box'"),
  ])
    it(`is read as it was typed in ${JSON.stringify(written[1])}`, async () =>
      assert.equal(await gained(written, typed), `. ${typed}`));

  for (const written of [
    yaml('|\n    Packs:\n    - a box\n    - a crate'),
    yaml('|-\n    Packs.\n    ```\n    pack(1)\n\n    ```'),
    yaml('>\n    Packs:\n\n    - a box'),
    yaml("'Packs:\n\n    - a box'"),
    yaml('"Packs:\\n1. A box."'),
    json('"Packs.\\n```\\npack(1)\\n```"'),
    script("'Packs:\\n- a box'"),
    script('`Packs:\n- a box\n`'),
    python('"""Packs.\n\n    - a box\n    - a crate\n    """'),
  ])
    for (const lineEnd of ['\n', '\r\n'])
      it(`is a paragraph of its own in ${JSON.stringify(written[1].replaceAll('\n', lineEnd))}`, async () => {
        const added = await gained([written[0], written[1].replaceAll('\n', lineEnd)], 'Not for tins.');
        assert.match(added, /^\r?\n\r?\nNot for tins\.$/);
      });
});
