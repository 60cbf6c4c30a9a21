import { startLoopback, type Reply, type Request } from './loopback';

interface Offered {
  name: string;
  description?: string;
}

const FILLERS = new Set(
  'a an and are can for from i in is it me my of on or that the this to what with you'.split(' '),
);

function wordsOf(text: string): string[] {
  const words =
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !FILLERS.has(word)).map((word) => word.replace(/s$/, ''));
}

/** The tool nearest to the query by TF-IDF cosine; none if no tool shares a word with it. */
export function nearestTool<T extends Offered>(query: string, tools: readonly T[]): T | undefined {
  const documents = tools.map(({ name, description = '' }) => wordsOf(`${name} ${description}`));
  const vectorOf = (words: string[]) => {
    const vector = new Map<string, number>();
    for (const word of words) {
      const rarity = Math.log(1 + tools.length / (1 + documents.filter((other) => other.includes(word)).length));
      vector.set(word, (vector.get(word) ?? 0) + rarity);
    }
    return vector;
  };
  const asked = vectorOf(wordsOf(query));
  const scores = documents.map(vectorOf).map((vector) => {
    const product = [...vector].reduce((total, [word, weight]) => total + weight * (asked.get(word) ?? 0), 0);
    return product / (Math.hypot(...vector.values()) || 1);
  });
  const best = Math.max(0, ...scores);
  return best > 0 ? tools[scores.indexOf(best)] : undefined;
}

export function queryOf({ body }: Request): string {
  const { content } = (body.messages ?? body.input).findLast(({ role }: any) => role === 'user');
  return typeof content === 'string' ? content : content.map(({ text }: any) => text ?? '').join('\n');
}

function answer(request: Request): object {
  const { model, tools = [] } = request.body;
  const offered: Offered[] = tools.map((tool: any) => tool.function ?? tool);
  const name = nearestTool(queryOf(request), offered)?.name;
  const text = 'No tool fits.';
  if (request.url.endsWith('/responses')) {
    const call = { type: 'function_call', name, arguments: '{}' };
    const message = { type: 'message', content: [{ type: 'output_text', text }] };
    return { model, status: 'completed', error: null, output: [{ type: 'reasoning' }, name ? call : message] };
  }
  if (request.url.includes('/chat/completions')) {
    const call = { id: 'call_1', type: 'function', function: { name, arguments: '{}' } };
    const message = { role: 'assistant', ...(name ? { content: null, tool_calls: [call] } : { content: text }) };
    return {
      id: 'chat_1',
      object: 'chat.completion',
      model,
      choices: [{ index: 0, message, finish_reason: name ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
    };
  }
  return {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model,
    content: [name ? { type: 'tool_use', id: 'toolu_1', name, input: {} } : { type: 'text', text }],
    stop_reason: name ? 'tool_use' : 'end_turn',
    usage: { input_tokens: 0, output_tokens: 0 },
  };
}

/**
 * Speaks Anthropic's Messages and OpenAI's chat completions and Responses. Its scores say nothing about any model.
 * `fault` sees each request with its number, from 1, and may reply instead. `answered` has the others.
 */
export async function startStandInModel({
  fault,
}: { fault?: (request: Request, count: number) => Reply | Promise<Reply> } = {}) {
  const answered: Request[] = [];
  let count = 0;
  const loopback = await startLoopback(async (request) => {
    const failure = await fault?.(request, ++count);
    if (failure) return failure;
    const names: string[] = (request.body.tools ?? []).map((tool: any) => (tool.function ?? tool).name);
    if (new Set(names).size < names.length || names.some((name) => !/^[\w-]{1,64}$/.test(name)))
      return { status: 400, body: { error: { message: 'Tool names must be plain and unique.' } } };
    answered.push(request);
    return { body: answer(request) };
  });
  return { ...loopback, answered, env: { ANTHROPIC_API_KEY: 'stand-in-key', ANTHROPIC_BASE_URL: loopback.url } };
}
