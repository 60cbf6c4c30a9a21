/** Bad usage or input. Its message is one line that names the cause, and is shown without a stack trace. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
