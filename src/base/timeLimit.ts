import { Script, createContext } from 'node:vm';
import { codeOf } from './errors';
import { LIMITS } from './limits';
import { lazy } from './memo';

const ALWAYS_QUICK_CHARACTERS = 2_000;
const runner = lazy(() => ({ context: createContext({}), script: new Script('task()') }));

/**
 * Runs a library parser that is quadratic or recursive on some input.
 * Gives `undefined` when it runs out of time or stack.
 */
export function withinLimits<T>(input: string, task: () => T): T | undefined {
  try {
    if (input.length < ALWAYS_QUICK_CHARACTERS) return task();
    const { context, script } = runner();
    context.task = task;
    return script.runInContext(context, { timeout: LIMITS.parseMilliseconds }) as T;
  } catch (error) {
    // The time-out error belongs to the other context, so it is not an `Error` of this one.
    const code = codeOf(error) ?? (error as { code?: string }).code;
    if (error instanceof RangeError || code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}
