import { Script, createContext } from 'node:vm';
import { LIMITS } from './limits';
import { lazy } from './memo';

const ALWAYS_QUICK_CHARACTERS = 2_000;
const NESTED_BLOCKS = new RegExp(String.raw`^(?:[ \t]*(?:>|[-*+?] |\d+[.)] )){${LIMITS.textNesting}}`, 'm');
const runner = lazy(() => ({ context: createContext({}), script: new Script('task()') }));
let stepsLeft = Infinity;

/**
 * Runs a library parser that is quadratic or recursive on some input.
 * Gives `undefined` when it runs out of time or stack.
 */
export function withinLimits<T>(input: string, task: () => T): T | undefined {
  if (couldExhaustStack(input)) return undefined;
  return input.length < ALWAYS_QUICK_CHARACTERS ? unlessExhausted(task) : withinTime(task);
}

/**
 * For work that cannot be counted in steps, such as a regular expression. Only the time that the processor
 * gave counts, so on a busy machine the task starts again with longer to run.
 */
export function withinTime<T>(task: () => T, milliseconds: number = LIMITS.parseMilliseconds): T | undefined {
  const { context, script } = runner();
  for (let timeout = Math.ceil(milliseconds * 1.1); ; timeout *= 2) {
    const before = process.cpuUsage();
    try {
      context.task = (): T | undefined => unlessExhausted(task);
      return script.runInContext(context, { timeout }) as T;
    } catch (error) {
      // The time-out error belongs to the other context, so it is not an `Error` of this one.
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      const { user, system } = process.cpuUsage(before);
      if (user + system >= milliseconds * 1000) return undefined;
    }
  }
}

/** For our own readers, which `spend` as they go. The time only stops a parser or a pattern that runs away beneath them. */
export function withinSteps<T>(input: string, task: () => T): T | undefined {
  if (couldExhaustStack(input)) return undefined;
  try {
    return withinTime(() => {
      stepsLeft = LIMITS.sourceSteps;
      return task();
    }, LIMITS.sourceMilliseconds);
  } finally {
    stepsLeft = Infinity;
  }
}

export function spend(steps: number): void {
  if ((stepsLeft -= steps) < 0) throw new RangeError('The work takes too many steps.');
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
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
