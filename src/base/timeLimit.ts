import { Script, createContext } from 'node:vm';
import { codeOf } from './errors';
import { LIMITS } from './limits';
import { lazy } from './memo';

const ALWAYS_QUICK_CHARACTERS = 2_000;
const NESTED_BLOCKS = new RegExp(String.raw`^(?:[ \t]*(?:>|[-*+?] |\d+[.)] )){${LIMITS.textNesting}}`, 'm');
const runner = lazy(() => ({ context: createContext({}), script: new Script('task()') }));

/**
 * Runs a library parser that is quadratic or recursive on some input.
 * Gives `undefined` when it runs out of time or stack.
 */
export function withinLimits<T>(input: string, task: () => T): T | undefined {
  if (couldExhaustStack(input)) return undefined;
  return input.length < ALWAYS_QUICK_CHARACTERS ? unlessExhausted(task) : withinTime(task);
}

/** The same, for a task that can run away on short input too. */
export function withinTime<T>(task: () => T): T | undefined {
  return unlessExhausted(() => {
    const { context, script } = runner();
    context.task = task;
    return script.runInContext(context, { timeout: LIMITS.parseMilliseconds }) as T;
  });
}

/** V8 aborts the whole process if the stack runs out while it compiles a regular expression, so that cannot be waited for. */
export function couldExhaustStack(text: string): boolean {
  if (text.length < LIMITS.textNesting) return false;
  let depth = 0;
  for (let index = 0; index < text.length && depth <= LIMITS.textNesting; index++) {
    const character = text[index];
    if (character === '[' || character === '{') depth++;
    else if (depth > 0 && (character === ']' || character === '}')) depth--;
  }
  return depth > LIMITS.textNesting || NESTED_BLOCKS.test(text);
}

function unlessExhausted<T>(task: () => T): T | undefined {
  try {
    return task();
  } catch (error) {
    // The time-out error belongs to the other context, so it is not an `Error` of this one.
    const code = codeOf(error) ?? (error as { code?: string }).code;
    if (error instanceof RangeError || code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}
