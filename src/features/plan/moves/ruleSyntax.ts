import { join } from 'node:path';
import { parse } from 'yaml';
import { asObject } from '../../../base/values';
import type { Client, RuleScope, RuleSyntax } from '../../../clients/client';
import { CLIENTS } from '../../../clients/registry';
import { toSlashes } from '../../../files/paths';
import type { TextFile } from '../../../files/tree';
import type { Edit } from '../../../formats/edits';
import { frontMatterBlock } from '../../../formats/frontMatter';
import { difference } from '../../../formats/text';

/** The syntax of the rule at `path`, and the folder that its patterns start from. */
export function syntaxAt(path: string): { syntax: RuleSyntax; base: string } | undefined {
  const positionOf = ({ folder }: RuleSyntax): number => toSlashes(path).lastIndexOf(`/${folder}/`);
  const syntax = CLIENTS.flatMap(({ ruleSyntax }) => ruleSyntax ?? []).find((one) => positionOf(one) >= 0);
  return syntax && { syntax, base: path.slice(0, positionOf(syntax)) };
}

export function canExpress({ folder }: RuleSyntax, { ruleSyntax: own }: Client, scope: RuleScope): boolean {
  return Boolean(scope.paths?.length || (scope.trigger && own?.folder === folder && own.picksByDescription));
}

/** Where a new rule goes below `base`, and what it opens with. Absent where the client has no such rules. */
export function newScopedRule(
  client: Client,
  base: string,
  name: string,
  scope: RuleScope,
): { path: string; frontMatter: string } | undefined {
  const syntax = client.ruleSyntax;
  if (!syntax || !canExpress(syntax, client, scope)) return undefined;
  const frontMatter = `---\n${Object.values(syntax.entriesOf(scope)).join('')}---\n\n`;
  return { path: join(base, syntax.folder, name + syntax.ending), frontMatter };
}

/** Writes the entries into the front matter, and leaves its other lines as they are. */
export function entryEdits({ path, text }: TextFile, entries: Readonly<Record<string, string>>): Edit[] {
  const block = frontMatterBlock(text)?.block;
  // These are made after any edits to the text, so the new front matter ends up above a note at the top.
  if (!block)
    return Object.entries(asObject(parse(Object.values(entries).join('')))).map(([key, value]) => ({
      type: 'set-front-matter',
      path,
      keys: [key],
      value,
    }));
  const before = text.slice(block.start, block.end);
  const after = Object.entries(entries).reduce((yaml, [key, written]) => {
    const existing = new RegExp(`^${key}:.*\\r?\\n(?:(?:[ \\t]|- ).*\\r?\\n)*`, 'm');
    return existing.test(yaml) ? yaml.replace(existing, () => written) : yaml + written;
  }, before);
  const { start, end, text: changed } = difference(before, after);
  return [{ type: 'replace', path, start: block.start + start, end: block.start + end, text: changed }];
}
