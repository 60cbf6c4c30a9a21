import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import { memoByObject } from '../../base/memo';
import type { TextFile } from '../../files/tree';
import type { Language } from './modules';
import { bind, callOf, evaluate } from './python';
import { nodesOf, type Reader } from './reader';
import { toolOfFields, toolOfLiteral, type Found } from './tools';
import { dedented, firstOf, named, type Call, type Definition } from './values';

const DECORATOR = /^(?:tool|tool_plain|function_tool|beta_tool|beta_async_tool)$/;
const FACTORY = /^(?:add_tool|tool|function_tool|beta_tool|(?:Function|Structured)?Tool|ToolParam|ToolDefinition)$/;
const SECTION =
  /^[ \t]*(?:(?:Args|Arguments|Parameters|Returns|Yields|Raises|Examples?)(?::|[ \t]*\r?\n[ \t]*---)|:(?:param|returns?)\b)/m;

export const python: Language = {
  parse: memoByObject(({ text }: TextFile) => parser.parse(text)),
  bind,
  evaluate,
  findTools,
};

function findTools(reader: Reader): Found[] {
  return nodesOf(reader.syntax, /^(?:Decorator|(?:Call|Dictionary)Expression|ClassDefinition)$/).flatMap((node) => {
    if (node.name === 'Decorator') return toolOfDecorator(node, reader) ?? [];
    const value = reader.valueOf(node);
    if (value.kind === 'dictionary') return toolOfLiteral(value) ?? [];
    if (value.kind === 'call') return toolOfCall(value, reader) ?? [];
    const isToolClass = value.kind === 'definition' && /Tool\b/.test(reader.written(node.getChild('ArgList')));
    return isToolClass && value.fields.has('description') ? (toolOfFields(value) ?? []) : [];
  });
}

function toolOfDecorator(node: SyntaxNode, reader: Reader): Found | undefined {
  const name = reader.written(node.getChildren('VariableName').at(-1));
  if (!DECORATOR.test(name)) return undefined;
  const call = callOf(named(name), node.getChild('ArgList'), reader);
  const target = reader.valueOf(node.parent?.getChild('FunctionDefinition'));
  return call.kind === 'call' && target.kind === 'definition' ? toolOfFunction(target, call, reader) : undefined;
}

function toolOfCall(call: Call, reader: Reader): Found | undefined {
  const owner = call.name === 'from_function' && call.receiver?.kind === 'call' ? call.receiver : call;
  if (!FACTORY.test(owner.name)) return undefined;
  const target = firstOf(call.fields, ['fn', 'func', 'function']) ?? call.args[0];
  if (target?.kind === 'definition') return toolOfFunction(target, { ...call, args: call.args.slice(1) }, reader);
  const isDescribed = call.fields.has('description') || call.fields.has('inputSchema');
  return isDescribed ? toolOfFields(call) : undefined;
}

function toolOfFunction(target: Definition, { args, fields }: Call, { file: { text } }: Reader): Found {
  const name = firstOf(fields, ['name', 'name_override']) ?? args[0] ?? target.name;
  const schema = firstOf(fields, ['args_schema', 'input_schema']) ?? args[2] ?? target;
  const description = firstOf(fields, ['description', 'description_override']) ?? args[1];
  const { docstring } = target;
  if (description || docstring?.kind !== 'text') return { name, schema, description: description ?? docstring };
  const written = text.slice(docstring.span.start, docstring.span.end);
  const section = SECTION.exec(written);
  const insertAt = section ? docstring.span.start + written.slice(0, section.index).trimEnd().length : undefined;
  const hasSummary = !section || /["'].*[^\s"']/s.test(written.slice(0, section.index));
  return {
    name,
    schema,
    insertAt,
    description: { ...docstring, value: dedented(docstring.value), extensible: hasSummary },
  };
}
