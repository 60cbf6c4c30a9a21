import * as v from 'valibot';

export const PROJECT_FILE = 'context-rent.yaml';
/** Within one folder, the first that exists is read. */
export const PROJECT_FILES = [PROJECT_FILE, 'context-rent.yml'] as const;

const text = v.pipe(v.string(), v.minLength(1, 'must not be empty'));
const positive = v.pipe(v.number(), v.integer(), v.minValue(1));
const dollars = v.pipe(v.number(), v.minValue(0));
const paths = v.union([text, v.array(text)], 'must be a path or a list of paths');

function described<S extends v.GenericSchema>(schema: S, description: string): v.NullishSchema<S, undefined> {
  return v.nullish(v.pipe(schema, v.description(description)) as unknown as S);
}

const agent = v.strictObject({
  model: described(text, 'The model id, as its API spells it.'),
  window: described(positive, 'The context window in tokens, where the model table lacks it.'),
  system: described(paths, 'The system prompt: files, globs, or a constant in code, as in agent.py#SYSTEM_PROMPT.'),
  tools: described(paths, 'Files or globs of tools: Python, TypeScript or JavaScript, or JSON or YAML in the Anthropic, OpenAI or MCP shape.'),
});

const ceiling = v.strictObject({
  tokens: v.pipe(v.number(), v.integer(), v.minValue(0)),
  reason: text,
  model: described(text, 'The model that the ceiling was counted for.'),
  counter: described(v.picklist(['estimate', 'vocabulary']), 'The counter that the ceiling was counted with.'),
});

/** Nothing here can start a program, or name an address or a key. */
export const projectFileSchema = v.strictObject({
  version: v.nullish(v.union([v.literal(1), v.literal('1')], 'this release reads version 1 only')),
  client: described(text, 'The agent to count for: a built-in one, or a name under "agents".'),
  agents: described(v.record(text, agent), 'Agents that you build yourself.'),
  sources: described(paths, 'Code that defines tools, in any language. An open Python, TypeScript or JavaScript file is linted without being listed.'),
  models: described(
    v.record(
      text,
      v.strictObject({ window: v.nullish(positive), input: v.nullish(dollars), cacheRead: v.nullish(dollars) }),
    ),
    'Windows, and prices in US dollars per million tokens, by model id.',
  ),
  ceilings: described(v.record(text, ceiling), 'Limits on the project\'s own items, by agent or by "server:NAME".'),
  unmeasured: described(v.array(v.strictObject({ server: text, reason: text })), 'Servers, and entries of an agent in code, that "check" may pass over.'),
  upfront: described(
    v.array(v.strictObject({ item: text, reason: text })),
    'Why a large item is not loaded on demand.',
  ),
  ignore: described(
    v.array(v.strictObject({ rule: text, subjects: v.nullish(v.array(text)), reason: text })),
    'Findings that were looked at and dismissed.',
  ),
  rules: described(
    v.record(text, v.picklist(['off', 'hint', 'info', 'warning', 'error'])),
    'Turns a rule off, or sets its severity.',
  ),
});

export type ProjectSettings = v.InferOutput<typeof projectFileSchema>;
export type AgentSettings = v.InferOutput<typeof agent>;
export type Ceiling = v.InferOutput<typeof ceiling>;
