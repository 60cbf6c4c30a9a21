import { sum } from '../base/collections';
import { isTheAgents, type Item } from './item';
import type { Level, Levels, Rent } from './report';
import type { Model } from '../tokens/models';

export const DEFAULT_LEVELS: Levels = { near: 0.35, over: 0.4 };

export function totalOf(items: readonly Pick<Item, 'tokens'>[]): number {
  return sum(items.map(({ tokens }) => tokens ?? 0));
}

/** What no edit of the user's own files and servers can remove. */
export function agentTokensOf(items: readonly Pick<Item, 'kind' | 'plugin' | 'scope' | 'tokens'>[]): number {
  return totalOf(items.filter(isTheAgents));
}

export function levelOf(share: number, { near, over }: Levels): Level {
  return share >= over ? 'over' : share >= near ? 'near' : 'ok';
}

export function rentOf(tokens: number, { price, surcharge }: Model, prices: string): Rent | undefined {
  if (!price) return undefined;
  const millions = (tokens / 1e6) * (surcharge && tokens > surcharge.above ? surcharge.factor : 1);
  const costOf = (turns: number): Rent['perTurn'] => ({
    uncached: turns * millions * price.input,
    cached: turns * millions * price.cacheRead,
  });
  return { perTurn: costOf(1), per1000Turns: costOf(1000), prices };
}
