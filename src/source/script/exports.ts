import { lazy, memoByObject } from '../../base/memo';
import { childrenOf, entriesOf, type Reader } from '../reader';
import { named, type Call, type Value } from '../values';
import { Frame, effortOf, topFrame } from './frame';
import { importedFile } from './imports';
import { keyFrom, memberOf } from './members';
import { namesIn } from './scopes';
import { GIVEN } from './values';

/** A registry may import a whole project. What lies past this many characters is left to its own files. */
const MOST_IMPORTED = 400_000;

/** What `import * as` gives for one of the project's files. */
export interface Namespace extends Call {
  readonly open: (name: string) => Value;
}

export function imported(frame: Frame, specifier: string | undefined, name: string, seen = new Set<string>()): Value {
  return importedIfAny(frame, specifier ?? '', name, seen) ?? memberOf(named(specifier ?? ''), name);
}

function importedIfAny(frame: Frame, specifier: string, name: string, seen: Set<string>): Value | undefined {
  const file = importedFile(specifier, frame.reader);
  if (name === '*') {
    const open = (member: string): Value => imported(frame, specifier, member);
    return file ? ({ ...named('*', GIVEN), open } as Namespace) : named(specifier);
  }
  if (!file || seen.has(`${file.path}#${name}`)) return undefined;
  if (!file.text.includes(name) && !/export\s*\*/.test(file.text)) return undefined;
  seen.add(`${file.path}#${name}`);
  const effort = effortOf(frame.reader.modules);
  if (!effort.opened.has(file.path)) {
    if (effort.imported + file.text.length > MOST_IMPORTED) return named(name, GIVEN);
    effort.imported += file.text.length;
    effort.opened.add(file.path);
  }
  return exported(topFrame(frame.reader.modules.open(file)), name, seen);
}

function exported(frame: Frame, name: string, seen: Set<string>): Value | undefined {
  const { reader, node } = frame;
  const everything: string[] = [];
  for (const statement of exportsOf(reader)) {
    const [, second, third, fourth] = childrenOf(statement);
    const from = lazy(() => keyFrom(frame.valueOf(statement.getChild('String'))));
    if (second?.name === 'default' && name === 'default') return frame.valueOf(third);
    if (second?.name === 'Star' && third?.name !== 'as') everything.push(from() ?? '');
    else if (second?.name === 'Star' && reader.written(fourth) === name) return imported(frame, from(), '*');
    const entries = entriesOf(statement.getChild('ExportGroup'));
    const [local] = entries.find((entry) => reader.written(entry.at(-1)) === name) ?? [];
    if (local) return from() ? imported(frame, from(), reader.written(local), seen) : frame.lookUp(local);
  }
  // This also finds what a CommonJS file exports under its own name.
  if (namesIn(node, reader).has(name)) return frame.lookUp(node, name);
  for (const specifier of everything) {
    const value = importedIfAny(frame, specifier, name, seen);
    if (value) return value;
  }
  return undefined;
}

const exportsOf = memoByObject((reader: Reader) => reader.syntax.topNode.getChildren('ExportDeclaration'));
