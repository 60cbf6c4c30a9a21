/** A window as people write it: `200000`, `200,000`, `128k` or `1.5M`. Absent unless it is a whole number above zero. */
export function parseWindow(written: string): number | undefined {
  const bare = written.trim().replace(/(?<=\d)[,_\s](?=\d{3}(?!\d))/g, '');
  if (!/^(\d+|\d+(\.\d+)?\s*[km])$/i.test(bare)) return undefined;
  const tokens = Number(bare.replace(/\s*k/i, 'e3').replace(/\s*m/i, 'e6'));
  return Number.isSafeInteger(tokens) && tokens > 0 ? tokens : undefined;
}
