/** Remembers a result for as long as its argument lives. */
export function memoByObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as V;
  };
}

/** Remembers every result, so it suits a function that is itself short-lived. */
export function memoByKey<V>(compute: (key: string) => V): (key: string) => V {
  const results = new Map<string, V>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as V;
  };
}

const GENERATION_CHARACTERS = 2_000_000;
const ENTRY_OVERHEAD = 64;

/** Remembers results by content. Two generations bound the memory: what is still in use survives a turnover. */
export function memoByText<V>(compute: (text: string) => V): (text: string) => V {
  let young = new Map<string, V>();
  let old = new Map<string, V>();
  let held = 0;
  return (text) => {
    if (young.has(text)) return young.get(text) as V;
    const value = old.has(text) ? (old.get(text) as V) : compute(text);
    if (held > GENERATION_CHARACTERS) [old, young, held] = [young, new Map<string, V>(), 0];
    young.set(text, value);
    held += text.length + ENTRY_OVERHEAD;
    return value;
  };
}

export function lazy<V>(compute: () => V): () => V {
  let result: { value: V } | undefined;
  return () => (result ??= { value: compute() }).value;
}
