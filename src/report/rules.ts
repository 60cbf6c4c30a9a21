export const SEVERITIES = ['error', 'warning', 'info', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Every rule, the clients' too, with its usual severity and its summary. The id is its heading in docs/rules.md. */
const REGISTRY = {
  overlap: ['warning', 'A model could pick either of two tools, skills or subagents, and neither says how to choose.'],
  'missing-when-not': ['info', 'A description does not say when not to use it.'],
  'missing-when-to-use': ['hint', 'A description says what the thing does, but not when to use it.'],
  'empty-description': ['warning', 'A description is missing, or is only a placeholder.'],
  'vague-description': ['info', 'A description says nothing that the name does not.'],
  'oversized-description': ['info', 'A description is far longer than choosing it needs.'],
  'caveat-first': ['info', 'A description opens with a caveat before it says what the thing does.'],
  'unknown-tool': ['warning', 'A description, prompt, skill or instruction names a tool that does not exist.'],
  'schema-mismatch': ['warning', 'A description states a default or a limit that the schema contradicts.'],
  'schema-waste': ['info', "A server's schemas spend tokens on what tells the model little or nothing."],
  'refused-by-api': ['warning', "The model's API refuses a tool's name or schema."],
  'unbounded-results': ['hint', 'A tool takes a query or returns a list, and has no limit and no paging.'],
  'undocumented-output': ['hint', 'Fields of an output schema have no explanation.'],
  'duplicates-built-in': ['info', "A tool repeats what the agent's built-in tools do."],
  'tool-family': ['info', 'Near-identical tools could be one tool with a parameter.'],
  'too-many-tools': ['info', 'More tools are in context than models tend to choose well among.'],
  'over-limit': ['warning', 'The fixed cost is near or over its share of the window, and this file is most to blame.'],
  'over-ceiling': ['warning', 'The project costs more than its ceiling, and this file is most to blame.'],
  'cut-off': ['warning', 'The agent stops reading a file or description at a limit.'],
  'listing-budget': ['warning', "The skills do not fit the agent's budget for listing them."],
  'hidden-instructions': ['warning', 'The agent does not read an instruction file.'],
  'link-as-text': ['warning', 'A symbolic link was checked out as a text file.'],
  'sent-twice': ['warning', 'The same text or skill reaches the model by two routes.'],
  'repeated-text': ['info', 'A passage of the instructions is sent twice on every turn.'],
  'always-loaded': ['warning', 'A rule that looks scoped is sent on every turn.'],
  'ignored-switch': ['warning', 'A setting that should turn something off means nothing to this agent.'],
  'misplaced-server': ['warning', 'A server is written where the agent never looks for one.'],
  rejected: ['warning', 'The agent leaves out an entry that it finds invalid.'],
  'broken-file': ['error', 'A file cannot be read or parsed.'],
  'not-checked': ['warning', 'A check stopped early.'],
  'wrong-encoding': ['warning', 'A file is not saved as UTF-8.'],
  'stale-catalog': ['info', "A server's source was saved after the server was measured."],
  'unknown-name': ['warning', 'A name in context-rent.yaml matches nothing.'],
} as const satisfies Record<string, readonly [Severity, string]>;

export type RuleId = keyof typeof REGISTRY;
export const RULE_IDS = Object.keys(REGISTRY) as readonly RuleId[];

export function ruleOf(id: RuleId): { severity: Severity; summary: string; docs: string } {
  const [severity, summary] = REGISTRY[id];
  return { severity, summary, docs: `docs/rules.md#${id}` };
}
