import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/javascript';
import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import type { Language } from './modules';
import { nodesOf, type Reader } from './reader';
import { bind, evaluate, keyOf } from './script';
import { toolOfFields, toolOfLiteral, type Found } from './tools';
import { literal, type Call, type Value } from './values';

const FACTORY =
  /^(?:(?:add|beta|betaZod|create|define|dynamic|register|Dynamic|DynamicStructured|Function)Tool|tool|zod(?:Responses)?Function)$/;

export const script: Language = {
  parse: memoByObject(({ path, text }: TextFile) =>
    parser.configure({ dialect: /\.[cm]?ts$/i.test(path) ? 'ts' : 'ts jsx' }).parse(text),
  ),
  bind,
  evaluate,
  findTools,
};

function findTools(reader: Reader): Found[] {
  return nodesOf(reader.syntax, /^(?:(?:Call|New|Object)Expression|ClassBody)$/).flatMap((node) => {
    const value = reader.valueOf(node);
    if (value.kind === 'dictionary') return toolOfLiteral(value) ?? [];
    return value.kind === 'call' && FACTORY.test(value.name) ? (toolOfCall(value, node, reader) ?? []) : [];
  });
}

function toolOfCall({ args }: Call, node: SyntaxNode, reader: Reader): Found | undefined {
  const [first, second, third] = args;
  if (first?.kind === 'dictionary') return toolOfFields(first, givenName(node, reader));
  if (second?.kind === 'dictionary' && first?.kind !== 'text') return toolOfFields(second);
  if (first?.kind !== 'text' || !second) return undefined;
  if (second.kind === 'function') return { name: first };
  if (second.kind !== 'dictionary') return { name: first, description: second, schema: third };
  // The second argument of `server.tool` is a shape, whose own fields may be called `description`.
  const callee = reader.written(node.firstChild);
  const isShape = callee.endsWith('.tool') && second.fields.get('description')?.kind !== 'text';
  return isShape
    ? { name: first, schema: second }
    : toolOfFields({ ...second, fields: new Map([...second.fields, ['name', first]]) });
}

/** The key or the constant that a nameless tool stands under. */
function givenName({ parent, prevSibling }: SyntaxNode, reader: Reader): Value | undefined {
  if (parent?.name === 'Property' && parent.firstChild) {
    const key = keyOf(parent.firstChild, reader);
    return key === undefined ? undefined : literal(key, reader.spanOf(parent.firstChild));
  }
  if (parent?.name !== 'VariableDeclaration') return undefined;
  let name = prevSibling;
  while (name && name.name !== 'VariableDefinition') name = name.prevSibling;
  return name ? literal(reader.written(name), reader.spanOf(name)) : undefined;
}
