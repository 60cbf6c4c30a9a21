import { formatCount, formatSigned, plural } from '../base/wording';
import type { ItemUse, Usage } from '../features/usage/usage';

export function useLine({ uses, tokensPerUse, neverUsedIn }: ItemUse): string | undefined {
  if (neverUsedIn !== undefined) return `Never used in ${plural(neverUsedIn, 'conversation')}`;
  return uses > 0
    ? `${plural(uses, 'use')} in 30 days, ${formatCount(tokensPerUse ?? 0)} tokens paid for each`
    : undefined;
}

export function firstTurnLine({ real, predicted, unexplained }: NonNullable<Usage['firstTurn']>): string {
  return `First turn: ${formatCount(real)} sent, ${formatCount(predicted)} predicted, ${formatSigned(unexplained)} not explained by files (your prompt, hooks, connectors, a newer version of the agent).`;
}
