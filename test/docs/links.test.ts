import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { marked, type Token } from 'marked';
import { ROOT } from '../support/workspace';

const manual = fs.readdirSync(path.join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' });
const pages = ['README.md', 'CONTRIBUTING.md', ...manual.filter((it) => it.endsWith('.md')).map((it) => `docs/${it}`)];

function tokensOf(file: string) {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(fs.readFileSync(file, 'utf8')), (token) => void tokens.push(token));
  return tokens;
}

/** GitHub's anchor for a heading is in lower case, without punctuation, and with hyphens for spaces. */
function anchorsOf(file: string) {
  return tokensOf(file)
    .flatMap((token) => (token.type === 'heading' ? [token.text.toLowerCase()] : []))
    .map((heading) => heading.replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-'));
}

function resolves(href: string, from: string) {
  const [name, anchor] = decodeURI(href).split('#');
  const target = name ? path.join(path.dirname(from), name) : from;
  return fs.existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

describe('the relative links and anchors', () => {
  for (const page of pages) {
    it(`of ${page} resolve`, () => {
      const file = path.join(ROOT, page);
      const broken = tokensOf(file)
        .flatMap((token) => (token.type === 'link' || token.type === 'image' ? [token.href] : []))
        .filter((href) => !/^[a-z]+:/.test(href) && !resolves(href, file));
      assert.deepEqual(broken, []);
    });
  }
});
