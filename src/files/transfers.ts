interface Rewrite {
  readonly before?: string;
  readonly after: string;
}

export function linesOf(text = ''): Set<string> {
  return new Set(text.split('\n').flatMap((line) => line.trim() || []));
}

function linesOnlyIn(text: string | undefined, other: string | undefined): string[] {
  const known = linesOf(other);
  return [...linesOf(text)].filter((line) => !known.has(line));
}

/** The lines that one file gives up and another gains. */
export function transfersOf<C extends Rewrite>(changes: readonly C[]): { from: C; to: C; lines: string[] }[] {
  const gains = changes.map((to) => ({ to, gained: new Set(linesOnlyIn(to.after, to.before)) }));
  return changes.flatMap((from) => {
    const lost = linesOnlyIn(from.before, from.after);
    return gains
      .map(({ to, gained }) => ({ from, to, lines: lost.filter((line) => gained.has(line)) }))
      .filter(({ lines }) => lines.length > 0);
  });
}

/** Destinations come before their sources: if writing stops in between, moved text exists twice rather than nowhere. */
export function inSafeOrder<C extends Rewrite>(changes: readonly C[]): C[] {
  const transfers = transfersOf(changes);
  const seen = new Set<C>();
  const withDestinations = (change: C): C[] => {
    if (seen.has(change)) return [];
    seen.add(change);
    return [...transfers.filter(({ from }) => from === change).flatMap(({ to }) => withDestinations(to)), change];
  };
  return [...changes.filter(({ before }) => before === undefined), ...changes].flatMap(withDestinations);
}
