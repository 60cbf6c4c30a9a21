import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { startLoopback } from './loopback';

const words = (text: string) => new Set(text.toLowerCase().match(/\p{L}{4,}/gu));

/** Quotes the paragraph of the system text that is nearest to the question, and forgets more as the request grows. */
function answerOf(body: any): string {
  const system: string = body.system ?? body.messages.find(({ role }: any) => role === 'system')?.content ?? '';
  const question: string = body.messages.at(-1).content.split('\n\n').at(-1);
  const patience =
    60_000 + ([...question].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 997, 0) / 997) * 160_000;
  if (JSON.stringify(body).length > patience) return 'I forget.';
  const asked = words(question);
  const overlap = (text: string) =>
    [...words(text)].filter((word) => asked.has(word)).length / Math.log(text.length + 50);
  return system.split(/\n(?=#)/).reduce((best, text) => (overlap(text) > overlap(best) ? text : best), '');
}

/** A stand-in that answers in text, over Anthropic Messages and OpenAI chat completions. */
export function startForgetfulModel(refuses: (body: any) => boolean = () => false) {
  return startLoopback(({ url, body }) => {
    if (refuses(body))
      return { status: 400, body: { type: 'error', error: { type: 'invalid_request_error', message: 'Refused.' } } };
    const text = answerOf(body);
    const common = { id: 'stand-in', model: body.model, usage: { input_tokens: 0, output_tokens: 0 } };
    return {
      body: url.includes('/chat/completions')
        ? { ...common, choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content: text } }] }
        : { ...common, type: 'message', role: 'assistant', stop_reason: 'end_turn', content: [{ type: 'text', text }] },
    };
  });
}

/**
 * Runs the configuration in `dir` as promptfoo would, and gives the path of the results. It grades `icontains` only.
 * `modelUrl` must answer in text, as `startForgetfulModel` does. scripts/evals/sweep.ts holds this against promptfoo.
 */
export async function runSweepLikePromptfoo(dir: string, modelUrl: string): Promise<string> {
  const config = JSON.parse(fs.readFileSync(path.join(dir, 'promptfooconfig.json'), 'utf8'));
  const load = createRequire(path.resolve(dir, 'prompt.cjs'));
  for (const name of ['./prompt.cjs', './data.json']) delete load.cache[load.resolve(name)];
  const prompt = load('./prompt.cjs');
  const [provider] = config.providers;
  provider.config.apiBaseUrl = modelUrl;
  const [kind, , ...model] = provider.id.split(':');
  const address = `${modelUrl.replace(/\/v1$/, '')}/v1/${kind === 'anthropic' ? 'messages' : 'chat/completions'}`;
  const results = [];
  for (const [testIdx, testCase] of config.tests.entries()) {
    const extra = prompt({ vars: testCase.vars }).config;
    const reply = await fetch(address, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'x-api-key': 'dummy' },
      body: JSON.stringify({
        model: model.join(':'),
        max_tokens: provider.config.max_tokens,
        ...extra.extra_body,
        ...extra.passthrough,
      }),
    });
    const answer: any = await reply.json();
    const output = JSON.stringify(answer.content ?? answer.choices ?? '');
    const passes = ({ type, value }: any) => {
      if (type !== 'icontains') throw new Error(`only promptfoo can grade ${type}`);
      return output.toLowerCase().includes(value.replace(/\{\{ "(.)" \}\}/g, '$1').toLowerCase());
    };
    const success = reply.ok && testCase.assert.every(passes);
    results.push({
      ...{ testIdx, promptIdx: 0, testCase, vars: testCase.vars, provider: { id: provider.id, label: '' } },
      ...{ success, score: Number(success), failureReason: success ? 0 : reply.ok ? 1 : 2 },
      response: reply.ok ? { output } : { error: `API error: ${reply.status}` },
    });
  }
  const file = path.join(dir, 'results.json');
  const timestamp = new Date().toISOString();
  fs.writeFileSync(
    file,
    JSON.stringify({ evalId: `eval-${timestamp}`, results: { version: 3, timestamp, results }, config }),
  );
  return file;
}
