import type { JsonObject } from '../../../base/values';
import type { Address, Prompt } from '../../models/endpoint';
import { fixedBody, protocolOf, type Protocol } from '../../models/protocol';
import type { Question } from './task';

export const CONFIG_FILE = 'promptfooconfig.json';
const MOST_OUTPUT_TOKENS = 1024;

export interface SweepRequest {
  readonly questions: readonly Question[];
  readonly seed: number;
  readonly lengths: readonly number[];
  readonly provider: Required<Address>;
  readonly model: string;
}

/**
 * promptfoo evaluates templates and loads `file://` values in prompts, variables and tools, but sends a provider's
 * extra body as it is. So all text travels there, and this script is the same for every workspace.
 */
const PROMPT_SCRIPT = `const { extraBodyKey, body, questions, fillers } = require('./data.json');

module.exports = ({ vars: { question, length } }) => {
  const content = [fillers[length], questions[question - 1]].filter(Boolean).join('\\n\\n');
  const turns = body.input ? 'input' : 'messages';
  const request = { ...body, [turns]: [...body[turns], { role: 'user', content }] };
  // The provider spreads this object. Without toJSON, the results would hold a copy of every request.
  Object.defineProperty(request, 'toJSON', { value: () => ({}) });
  return {
    prompt: 'Question ' + question + ' after ' + length + ' tokens of filler',
    config: { [extraBodyKey]: request },
  };
};
`;

export function providerId(protocol: Protocol, model: string): string {
  return `${protocol === 'messages' ? 'anthropic' : 'openai'}:${protocol}:${model}`;
}

/** The files by name. */
export function promptfooFiles(
  { provider, model, questions }: SweepRequest,
  context: Pick<Prompt, 'system' | 'tools'>,
  fillers: ReadonlyMap<number, string>,
  metadata: JsonObject,
): Record<string, string> {
  const protocol = protocolOf(provider, { model, tools: context.tools });
  // On Responses, the model's reasoning counts towards the limit.
  const limit =
    protocol === 'responses' ? { max_output_tokens: 4 * MOST_OUTPUT_TOKENS } : { max_tokens: MOST_OUTPUT_TOKENS };
  const config = {
    description: 'Context Rent sweep',
    metadata: { contextRent: metadata },
    prompts: [{ id: 'file://prompt.cjs', label: 'Fixed context, filler, question' }],
    // The address is always named, so that no variable can send the run elsewhere than the results will say.
    providers: [{ id: providerId(protocol, model), config: { apiBaseUrl: provider.baseUrl, ...limit } }],
    tests: [...fillers.keys()].flatMap((length) =>
      questions.map(({ expected, assert }, index) => ({
        vars: { question: index + 1, length },
        assert: [...expected.map((answer) => ({ type: 'icontains', value: asLiteral(answer) })), ...assert],
      })),
    ),
  };
  const data = {
    version: 1,
    extraBodyKey: protocol === 'messages' ? 'extra_body' : 'passthrough',
    body: fixedBody(protocol, context),
    questions: questions.map(({ question }) => question),
    fillers: Object.fromEntries(fillers),
  };
  return {
    [CONFIG_FILE]: `${JSON.stringify(config, null, 2)}\n`,
    'data.json': `${JSON.stringify(data, null, 2)}\n`,
    'prompt.cjs': PROMPT_SCRIPT,
  };
}

/** A template that gives exactly this text, and that does not begin like a file or a package to load. */
function asLiteral(text: string): string {
  return text.replace(/[{}]|^[a-z](?=[a-z]*:)/gi, (character) => `{{ "${character}" }}`);
}
