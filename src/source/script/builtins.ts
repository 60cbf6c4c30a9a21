import { asText, dedented, joined, literal } from '../texts';
import {
  UNKNOWN,
  constantOf,
  dictionaryOf,
  doubted,
  isNamed,
  isNone,
  isOpaque,
  isOpen,
  listOf,
  scalar,
  type Call,
  type Text,
  type Value,
  type Written,
} from '../values';
import { run } from './calls';
import { GIVEN, UNDEFINED, isGiven, itemsOf, truthOf } from './members';

const DEDENT = /^(?:dedent|outdent|stripIndents?|source|codeBlock)$/;

export function unary(operator: string, value: Value, at: Written): Value {
  if (operator === '-' && value.kind === 'scalar') return scalar(-Number(value.value));
  if (truthOf(value) === undefined) return UNKNOWN;
  if (operator === '!') return scalar(!truthOf(value));
  if (operator !== 'typeof') return UNKNOWN;
  const type = value.kind === 'text' || value.kind === 'scalar' ? typeof value.value : 'object';
  return literal(value === UNDEFINED ? 'undefined' : value.kind === 'function' ? 'function' : type, at);
}

export function binary(operator: string, left: Value, right: () => Value, at: Written): Value {
  if (operator === 'as' || operator === 'satisfies') return left;
  const truth = truthOf(left);
  if (operator === '&&') return truth === undefined ? UNKNOWN : truth ? right() : left;
  if (operator !== '||' && operator !== '??') return operated(operator, left, right(), at);
  if (truth !== undefined) return (operator === '||' ? truth : !isNone(left)) ? left : right();
  // An option or a variable of the environment is taken to be left at its default.
  if (isGiven(left) || at.file.text.startsWith('process.env', at.start)) return right();
  return left.kind === 'call' && left.args.length > 0 && !left.partial ? left : doubted(right());
}

function operated(operator: string, left: Value, right: Value, at: Written): Value {
  if (operator === '+' && (left.kind === 'text' || right.kind === 'text')) {
    return joined([asText(left, at), asText(right, at)], at);
  }
  const [a, b] = [left, right].map(constantOf);
  if (/^[=!]==?$/.test(operator)) {
    const isKnown = (a !== undefined && b !== undefined) || (!isOpaque(left) && b === null);
    return isKnown ? scalar((a === b) === operator.startsWith('=')) : UNKNOWN;
  }
  if (typeof a !== 'number' || typeof b !== 'number') return UNKNOWN;
  const result = { '+': a + b, '-': a - b, '*': a * b, '/': a / b, '**': a ** b, '>': a > b, '<': a < b }[operator];
  return result === undefined ? UNKNOWN : scalar(result);
}

/** The result of a call to something that the project does not define. */
export function libraryCall(callee: Call, args: readonly Value[], at: Written): Value {
  const { name, receiver } = callee;
  const [first = UNDEFINED] = args;
  if (first.kind === 'text' && (DEDENT.test(name) || (receiver?.kind === 'call' && DEDENT.test(receiver.name)))) {
    return { ...first, value: dedented(first.value) };
  }
  if (name === 'String' && !receiver) return asText(first, at);
  if (receiver?.kind === 'call' && receiver.name === 'Object') return objectCall(name, args, at);
  const result =
    (receiver?.kind === 'list' && listCall(name, receiver.items, args, at)) ||
    (receiver?.kind === 'text' && textCall(name, receiver, args));
  return result || { ...callee, args, fields: new Map() };
}

function objectCall(name: string, args: readonly Value[], at: Written): Value {
  const [first = UNDEFINED] = args;
  if (name === 'freeze') return first;
  if (name === 'assign') return dictionaryOf(args.map((arg) => [undefined, arg]));
  if (name === 'fromEntries' && first.kind === 'list') {
    const entries = first.items.map(itemsOf);
    return dictionaryOf(
      entries.map(([key, value = UNKNOWN]) => (key && isNamed(key) ? [key.value, value] : [undefined, UNKNOWN])),
    );
  }
  if (first.kind !== 'dictionary' || !/^(?:keys|values|entries)$/.test(name)) return isGiven(first) ? GIVEN : UNKNOWN;
  const list = listOf(
    [...first.fields.keys()].map((key) => {
      if (name === 'keys') return literal(key, at);
      const value = first.fields.get(key) ?? UNKNOWN;
      return name === 'values' ? value : listOf([literal(key, at), value]);
    }),
  );
  return isOpen(first) ? doubted(list) : list;
}

function listCall(name: string, items: readonly Value[], args: readonly Value[], at: Written): Value | undefined {
  const [first = UNDEFINED] = args;
  const flat = (values: readonly Value[]): Value =>
    listOf(values.flatMap((value) => (value.kind === 'list' ? value.items : [value])));
  const results = (): Value[] => items.map((item, index) => run(first, [item, scalar(index)]));
  if (name === 'map') return listOf(results());
  if (name === 'flatMap') return flat(results());
  if (name === 'flat') return flat(items);
  if (name === 'concat') return flat([listOf(items), ...args]);
  if (name === 'sort' || name === 'toSorted') return listOf(items);
  if (name === 'join') {
    const pieces = items.length > 0 ? items.map((item) => asText(item, at)) : [literal('', at)];
    return joined(pieces, undefined, first.kind === 'text' ? first.value : ',');
  }
  if (name !== 'filter') return undefined;
  const truths = (first.kind === 'call' && first.name === 'Boolean' ? items : results()).map(truthOf);
  const kept = listOf(items.filter((_, index) => truths[index] !== false));
  return truths.includes(undefined) ? doubted(kept) : kept;
}

function textCall(name: string, text: Text, [first, second]: readonly Value[]): Value | undefined {
  const changed = (value: string): Value => ({ ...text, value, extensible: false });
  if (name === 'trim' || name === 'trimStart' || name === 'trimEnd') return { ...text, value: text.value[name]() };
  if (name === 'toLowerCase' || name === 'toUpperCase') return changed(text.value[name]());
  if (name === 'toString') return text;
  if (name !== 'replace' && name !== 'replaceAll') return undefined;
  const pattern = first?.kind === 'text' ? first.value : regExpOf(first);
  if (pattern === undefined || second?.kind !== 'text' || second.partial) return doubted(changed(text.value));
  const isAll = name === 'replaceAll' && typeof pattern === 'string';
  return changed(text.value[isAll ? 'replaceAll' : 'replace'](pattern, second.value));
}

export function regExpOf(value: Value | undefined): RegExp | undefined {
  const [source, flags] = value?.kind === 'call' && value.name === 'RegExp' ? value.args : [];
  if (source?.kind !== 'text' || source.partial) return undefined;
  try {
    return new RegExp(source.value, flags?.kind === 'text' ? flags.value : '');
  } catch {
    return undefined;
  }
}
