// The project's own lint rules, which hold the shape of src/ that the architecture page describes.
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';

/** The folders of src/, lowest first. A folder imports only from the rows before its own. */
const LAYERS = [
  ['base'],
  ['files'],
  ['formats', 'network'],
  ['source'],
  ['tokens', 'mcp', 'project'],
  ['report'],
  ['clients', 'lint'],
  ['analysis'],
  ['features/trial', 'features/models', 'features/handover'],
  ['features/opinions'],
  ['features/changes', 'features/servers', 'features/usage', 'features/merges'],
  ['features/audit'],
  ['features/ceilings', 'features/plan'],
  ['features/evals', 'features/slim', 'features/fixes'],
  ['features/session'],
  ['views'],
  ['editor/worker'],
  ['editor', 'cli'],
];

const POLICY = /\.\.\/(lint(\/|$)|files\/overlay$|formats\/edits$|features\/plan\/prices$)/;

const rowOf = (folder) => LAYERS.findIndex((row) => row.includes(folder));
const pathOf = (url) => url.href.slice(new URL('.', import.meta.url).href.length).replace(/\.ts$/, '');
const folderOf = (url) => LAYERS.flat().find((folder) => `${pathOf(url)}/`.startsWith(`src/${folder}/`));

// A rule of our own, since no-restricted-imports sees neither `import()` nor where a relative path leads.
export const importDirection = {
  meta: {
    messages: {
      direction: 'src/{{from}} may import only from the folders below it, and {{target}} is not in one.',
      vscode: 'Only src/editor imports vscode, and its worker does not.',
      policy: 'A command presents results. Linting, trying and pricing edits belong in a feature.',
      scan: 'A Scan is mutable, so it stays inside src/clients. Use the Setup that it ends in.',
    },
  },
  create(context) {
    const file = pathToFileURL(context.filename);
    const from = folderOf(file);
    const check = ({ source }) => {
      const target = source?.value;
      if (target === 'vscode' && from !== 'editor') context.report({ node: source, messageId: 'vscode' });
      if (typeof target !== 'string' || !target.startsWith('.') || target.endsWith('/package.json')) return;
      const to = folderOf(new URL(target, file));
      if (target.endsWith('/shared/scan') && from !== 'clients') context.report({ node: source, messageId: 'scan' });
      if (from === 'cli' && POLICY.test(target)) context.report({ node: source, messageId: 'policy' });
      const isAllowed = (to !== undefined && to === from) || (rowOf(to) >= 0 && rowOf(to) < rowOf(from));
      if (!isAllowed) context.report({ node: source, messageId: 'direction', data: { from, target } });
    };
    return { 'ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration': check };
  },
};

const AGENTS = fs
  .readdirSync(new URL('src/clients', import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== 'shared' && entry.name !== 'own')
  .map(({ name }) => name);
const BRANDS = AGENTS.map((id) => id.split('-')[0]).join('|');
/** An agent's folder in src/, its dot folder, its instruction file or one of its variables. */
const AGENT_NAMES = [
  new RegExp(`(^|/)clients/(${AGENTS.join('|')})(/|$)`),
  new RegExp(`(^|/)\\.(${BRANDS})(/|$)`),
  new RegExp(`^(${BRANDS.toUpperCase()})(\\.md|_\\w+)$`),
];
/** Also the name of a family of models, of its tokenizer and of its tool format. */
const ALSO_A_MODEL = 'gemini';

export const agentKnowledge = {
  meta: {
    messages: { leak: '"{{text}}" belongs to one agent. Put it in that agent\'s folder, behind a member of Client.' },
  },
  create(context) {
    const path = pathOf(pathToFileURL(context.filename));
    if (path === 'src/clients/registry' || AGENTS.some((id) => path.startsWith(`src/clients/${id}/`))) return {};
    const check = (node, text) => {
      if (typeof text !== 'string') return;
      const target = text.startsWith('../') ? pathOf(new URL(text, pathToFileURL(context.filename))) : text;
      const isId = AGENTS.includes(text) && !(text === ALSO_A_MODEL && /^src\/(tokens|report)\//.test(path));
      if (isId || AGENT_NAMES.some((name) => name.test(target)))
        context.report({ node, messageId: 'leak', data: { text } });
    };
    return { Literal: (node) => check(node, node.value), TemplateElement: (node) => check(node, node.value.cooked) };
  },
};
