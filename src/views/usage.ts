import { formatCompact, formatCount, formatShare, formatSigned, plural } from '../base/wording';
import type { Conversation, ItemUse, Usage } from '../features/usage/usage';

export function useLine({ uses, tokensPerUse, neverUsedIn }: ItemUse): string | undefined {
  if (neverUsedIn !== undefined) return `Never used in ${plural(neverUsedIn, 'conversation')}`;
  return uses > 0
    ? `${plural(uses, 'use')} in 30 days, ${formatCount(tokensPerUse ?? 0)} tokens paid for each`
    : undefined;
}

/** No turn is larger than its real window, so a share above 100% would be false. */
export function conversationSize({ tokens, share, window }: Conversation): string {
  return share > 1
    ? `${formatCount(tokens)} tokens, so its window is larger than the ${formatCount(window)} that Context Rent counts with`
    : `${formatCount(tokens)} tokens, ${formatShare(share)} of ${formatCompact(window)}`;
}

export function firstTurnLine({ real, predicted, unexplained }: NonNullable<Usage['firstTurn']>): string {
  return `First turn: ${formatCount(real)} sent, ${formatCount(predicted)} predicted, ${formatSigned(unexplained)} not explained by files (your prompt, hooks, connectors, a newer version of the agent).`;
}
