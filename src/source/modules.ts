import type { SyntaxNode, Tree } from '@lezer/common';
import { spend } from '../base/timeLimit';
import type { FileTree, TextFile } from '../files/tree';
import { Reader } from './reader';
import type { ToolKey } from './toolKeys';
import type { Found } from './tools';
import type { Value } from './values';

const STEPS_PER_CHARACTER = 3;

export interface Language {
  parse(file: TextFile): Tree;
  /** What a name means outside all functions and classes. */
  topLevel(name: string, reader: Reader): Value | undefined;
  evaluate(node: SyntaxNode, reader: Reader): Value;
  /** The expressions, functions or parameters that a variable may have its value from. */
  originsOf(use: SyntaxNode, reader: Reader): SyntaxNode[];
  /** The project's file that defines a function or class. */
  fileOf(value: Value): TextFile | undefined;
  findTools(reader: Reader): Found[];
  findKeys?(reader: Reader): ToolKey[];
}

/** One file and those that it imports, each opened once. */
export class Modules {
  private readonly readers = new Map<string, Reader>();
  private readonly tried = new Map<string, ReturnType<FileTree['read']>>();

  constructor(
    private readonly tree: FileTree,
    readonly language: Language,
  ) {}

  read(path: string): TextFile | undefined {
    const file = this.tree.read(path);
    this.tried.set(path, file);
    return file && 'text' in file ? file : undefined;
  }

  exists(path: string): boolean {
    return this.tree.kind(path) !== undefined;
  }

  list(folder: string): readonly string[] {
    return this.tree.list(folder);
  }

  open(file: TextFile): Reader {
    const known = this.readers.get(file.path);
    if (known) return known;
    spend(file.text.length * STEPS_PER_CHARACTER);
    const reader = new Reader(file, this.language.parse(file), this);
    this.readers.set(file.path, reader);
    return reader;
  }

  /** Whether this tree would give the same result. Asking also lets the editor watch the imported files. */
  holdIn(tree: FileTree): boolean {
    return [...this.tried].every(([path, file]) => tree.read(path) === file);
  }
}
