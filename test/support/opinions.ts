import fs from 'node:fs';
import { findProgram } from '../../src/files/programs';
import type { Reply } from './loopback';
import type { Scratch } from './workspace';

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

/** Installs a stand-in `claude` that follows its prompt, and finds post and courier rivals. Gives the PATH to use. */
export function installAnsweringAgent(scratch: Scratch): string {
  const script = `import { execSync } from 'node:child_process';
import fs from 'node:fs';
${partsIn.toString()}
${repliesTo.toString()}
const __name = (it) => it;
const prompt = process.argv[2];
fs.writeFileSync(${JSON.stringify(scratch.path('~/prompt.txt'))}, prompt);
const questions = fs.readFileSync(/Read all of (\\S+)/.exec(prompt)[1], 'utf8');
fs.writeFileSync(/your reply to (\\S+)/.exec(prompt)[1], repliesTo(questions, [['post', 'courier']]).join());
execSync(/run: (.*)/.exec(prompt)[1]);
`;
  scratch.write({
    '~/agent.mjs': script,
    '~/bin/claude': `#!/bin/sh\nexec '${process.execPath}' '${scratch.path('~/agent.mjs')}' "$@"\n`,
  });
  fs.chmodSync(scratch.path('~/bin/claude'), 0o755);
  for (const name of ['git', 'sh']) scratch.write({ [`~/bin/${name}`]: { link: findProgram(scratch.host, name) } });
  return scratch.path('~/bin');
}
