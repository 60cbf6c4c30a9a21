/** The rules whose findings a model can write the fix for. Of several on one description, the first is taken. */
export const DRAFTED_RULES = [
  'oversized-description',
  'vague-description',
  'caveat-first',
  'overlap',
  'missing-when-not',
] as const;

export type DraftedRule = (typeof DRAFTED_RULES)[number];
