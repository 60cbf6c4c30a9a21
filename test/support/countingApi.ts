import { startLoopback, type Reply } from './loopback';

export const FRAME = 9;
export const PREAMBLE = 300;

/** The stand-in's own tokenizer: a token for each character. */
export function standInCount({ system = '', messages, tools = [] }: any): number {
  const texts = messages.flatMap(({ content }: any) =>
    typeof content === 'string' ? content : content.map((block: any) => block.text),
  );
  const definitions = tools.map((tool: object) => JSON.stringify(tool));
  return FRAME + [system, ...texts, ...definitions].join('').length + (tools.length > 0 ? PREAMBLE : 0);
}

/** A stand-in for the token-counting endpoint. `fault` replaces its answer. */
export function startCountingApi(fault?: () => Reply) {
  return startLoopback(({ body }) => (fault ? fault() : { body: { input_tokens: standInCount(body) } }));
}
