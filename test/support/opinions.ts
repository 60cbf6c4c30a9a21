import type { Reply } from './loopback';

/** Each part of the questions, as a model reads it. */
export function partsIn(questions: string) {
  const itemsIn = (fence = '') => [...fence.matchAll(/^\{.*$/gm)].map(([line]) => JSON.parse(line).item as string);
  return questions
    .split(/^## Part /m)
    .slice(1)
    .map((text) => {
      const [, asked, context] = text.split(/^```jsonl$/m);
      return { id: /"(\w+)"/.exec(text)![1]!, asked: itemsIn(asked), context: itemsIn(context) };
    });
}

/** A reply for each part, with these rivals and sentences. */
export function repliesTo(
  questions: string,
  rivals: string[][] = [],
  sentences: Record<string, string> = {},
): string[] {
  return partsIn(questions).map(({ id, asked }) =>
    JSON.stringify({
      part: id,
      model: 'Reader 1',
      rivals: rivals.map(([a, b]) => ({ a, b, same: false, reason: 'Both send a\nparcel.' })),
      items: Object.fromEntries(asked.map((item) => [item, { saysWhenNot: false, add: sentences[item] ?? null }])),
    }),
  );
}

/** In the shapes of both APIs at once. */
export function textReply(text: string): Reply {
  return { body: { content: [{ type: 'text', text }], choices: [{ message: { content: text } }] } };
}

/** A line for each part of the plan's questions, with these moves. Their sections may be named by their headings. */
export function movesReply(questions: string, moves: any[]): string {
  const idOf = (title: string) =>
    new RegExp(`^=== (s\\d+).*\\n\\d+\\| #+ ${title}$`, 'm').exec(questions)?.[1] ?? title;
  const named = moves.map((move) => ({ ...move, sections: move.sections.map(idOf) }));
  return partsIn(questions)
    .map(({ id }) => JSON.stringify({ part: id, model: 'Reader 1', moves: named }))
    .join('\n');
}
