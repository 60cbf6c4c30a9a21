/** Bad usage or input. Its message is one line that names the cause, and is shown without a stack trace. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** Gives `undefined` where the task refuses its input. */
export function unlessInvalid<T>(task: () => T): T | undefined {
  try {
    return task();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
