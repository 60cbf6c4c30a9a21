import type { Model } from '../../tokens/models';

interface Limits {
  /** The most that a request may hold. */
  readonly prompt: number;
  /** The same for a user who picks the long context, which costs more. */
  readonly longPrompt: number;
  /** The largest prompt with the room for the reply. */
  readonly context: number;
}

/** GitHub's service sets these for each account, so they are always assumed. The first pattern that matches holds. */
const LIMITS: readonly (readonly [RegExp, prompt: number, context: number])[] = [
  [/^claude-haiku-4-5/, 136_000, 200_000],
  [/^claude-(opus|sonnet)-4-[5-8]/, 168_000, 200_000],
  [/^claude-[a-z]+-[5-9]/, 936_000, 1_000_000],
  [/^gpt-5-mini/, 128_000, 264_000],
  [/^gpt-5\.(3-codex|4-mini|4-nano)/, 272_000, 400_000],
  [/^gpt-(5\.[4-9]|[6-9])/, 922_000, 1_050_000],
  [/^gemini-3\.5/, 128_000, 200_000],
  [/^gemini-(3\.[6-9]|[4-9])/, 936_000, 1_000_000],
  [/^grok-4/, 372_000, 500_000],
  [/^kimi-k2/, 224_000, 256_000],
];
const USUAL_LIMIT = 128_000;
const STANDARD_PROMPT = 200_000;
const STANDARD_GPT_PROMPT = 272_000;

export function copilotLimits({ id, window }: Model): Limits {
  const usual = Math.min(window, USUAL_LIMIT);
  const [, prompt = usual, context = usual] = LIMITS.find(([pattern]) => pattern.test(id)) ?? [];
  const standard = /^gpt-(?!.*luna)/.test(id) ? STANDARD_GPT_PROMPT : STANDARD_PROMPT;
  return { prompt: Math.min(prompt, standard), longPrompt: prompt, context };
}
