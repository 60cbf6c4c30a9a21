import type { SyntaxNode, Tree } from '@lezer/common';
import { memoByObject } from '../base/memo';
import { spend } from '../base/timeLimit';
import type { FileTree, TextFile } from '../files/tree';
import { contains, idOf } from './syntax';
import type { Found, ToolKey } from './tools';
import { UNKNOWN, type Lazy, type Value, type Written } from './values';

const STEPS_PER_CHARACTER = 3;
/** Working out a value takes about as long as passing this many nodes. */
const STEPS_PER_VALUE = 10;
const STEPS_PER_FRAME = 50;
const DEEPEST_NESTING = 16;

/** What differs between languages. Their parts reach each other through `Frame.valueOf`, and so need no circle. */
export interface Language {
  /** A registry may import a whole project. What lies past this many characters is left to its own files. */
  readonly mostImported: number;
  parse(file: TextFile): Tree;
  evaluate(node: SyntaxNode, frame: Frame): Value;
  /** What a name means outside all functions and classes. */
  topLevel(name: string, frame: Frame): Value | undefined;
  /** The expressions, functions or parameters that a variable may have its value from. */
  originsOf(use: SyntaxNode, frame: Frame): SyntaxNode[];
  /** Tells without parsing, since most files of an application have no tool. */
  mayHoldTools(file: TextFile, modules: Modules): boolean;
  findTools(frame: Frame): Found[];
  findKeys?(frame: Frame): ToolKey[];
}

/** A function or class, with the frame that it was made in. */
export interface Definition {
  readonly node: SyntaxNode;
  readonly frame: Frame;
}

export function isDefinition<V extends Value>(value: V | undefined): value is V & Definition {
  return value !== undefined && 'node' in value;
}

/** One file and those that it imports, each opened once. */
export class Modules {
  /** The result holds for as long as these paths give the same. */
  readonly tried = new Map<string, ReturnType<FileTree['read']>>();
  /** The calls and look-ups that are under way. */
  readonly active: string[] = [];
  private readonly imports = new Set<TextFile>();
  private importedCharacters = 0;

  constructor(
    readonly tree: FileTree,
    readonly language: Language,
  ) {}

  read(path: string): TextFile | undefined {
    const file = this.tree.read(path);
    this.tried.set(path, file);
    return file && 'text' in file ? file : undefined;
  }

  readonly open = memoByObject((file: TextFile): Frame => {
    spend(file.text.length * STEPS_PER_CHARACTER);
    return new Frame(file, this.language.parse(file).topNode, this);
  });

  /** `undefined` past the language's limit. */
  imported(file: TextFile): Frame | undefined {
    if (!this.imports.has(file)) {
      if (this.importedCharacters + file.text.length > this.language.mostImported) return undefined;
      this.importedCharacters += file.text.length;
      this.imports.add(file);
    }
    return this.open(file);
  }
}

/** A file, or one run of a function, loop or class with its arguments. It works out each expression once. */
export class Frame {
  /** The frame of the whole file. */
  readonly top: Frame;
  readonly language: Language;
  private readonly values = new Map<string, Value>();

  constructor(
    readonly file: TextFile,
    readonly node: SyntaxNode,
    readonly modules: Modules,
    private readonly outer?: Frame,
    private readonly args?: readonly (Lazy | undefined)[],
    readonly self?: Value,
  ) {
    this.top = outer?.top ?? this;
    this.language = modules.language;
  }

  /** Without arguments, the parameters stay a caller's to give. */
  enter(node: SyntaxNode, args?: readonly (Lazy | undefined)[], self = this.self): Frame {
    spend(STEPS_PER_FRAME);
    return new Frame(this.file, node, this.modules, this, args, self);
  }

  /** The frame that holds the variables of a scope. */
  ownerOf(scope: SyntaxNode): Frame {
    return !this.outer || contains(this.node, scope) ? this : this.outer.ownerOf(scope);
  }

  /** What a function or loop around this frame was entered with. */
  givenTo(scope: SyntaxNode): readonly (Lazy | undefined)[] | undefined {
    const { node, args } = this.ownerOf(scope);
    return contains(scope, node) ? args : undefined;
  }

  /** Stops recursion and circular imports: a step may be under way only so many times. */
  nested<T>(step: string | number, task: () => T, times = 1): T | undefined {
    const { active } = this.modules;
    const key = `${this.file.path}:${step}`;
    if (active.length > DEEPEST_NESTING || active.filter((other) => other === key).length >= times) return undefined;
    spend(STEPS_PER_VALUE);
    active.push(key);
    const result = task();
    active.pop();
    return result;
  }

  spanOf({ from, to }: SyntaxNode): Written {
    return { file: this.file, start: from, end: to };
  }

  written(node: SyntaxNode | null | undefined): string {
    return node ? this.file.text.slice(node.from, node.to) : '';
  }

  valueOf(node: SyntaxNode | null | undefined): Value {
    if (!node) return UNKNOWN;
    const id = idOf(node);
    const known = this.values.get(id);
    if (known) return known;
    spend(STEPS_PER_VALUE);
    // A definition that refers to itself meets this and stops.
    this.values.set(id, UNKNOWN);
    const value = this.language.evaluate(node, this);
    this.values.set(id, value);
    return value;
  }
}
