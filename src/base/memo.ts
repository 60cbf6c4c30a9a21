import QuickLRU from 'quick-lru';

type Store<K, V> = Pick<Map<K, V>, 'has' | 'get'> & { set(key: K, value: V): unknown };

function memoIn<K, V>(results: Store<K, V>, compute: (key: K) => V): (key: K) => V {
  return (key) => {
    let result = results.get(key);
    if (result === undefined && !results.has(key)) results.set(key, (result = compute(key)));
    return result as V;
  };
}

/** Remembers a result for as long as its argument lives. */
export function memoByObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  return memoIn(new WeakMap<K, V>(), compute);
}

/** Remembers every result, so it suits a function that is short-lived, or that takes single words. */
export function memoByKey<V>(compute: (key: string) => V): (key: string) => V {
  return memoIn(new Map<string, V>(), compute);
}

/** Remembers the latest results by content. Typing makes a new text each time, so the longer they are, the fewer are kept. */
export function memoByText<V>(compute: (text: string) => V): (text: string) => V {
  const keeping = (maxSize: number): ((text: string) => V) => {
    const results = new QuickLRU<string, V>({ maxSize });
    const remembered = memoIn(results, compute);
    // A slice keeps its whole file alive, so a new key is copied.
    return (text) => results.get(text) ?? remembered(` ${text}`.slice(1));
  };
  const [short, long, huge] = [keeping(20_000), keeping(2_000), keeping(50)];
  return (text) => (text.length < 1_000 ? short : text.length < 10_000 ? long : huge)(text);
}

export function lazy<V>(compute: () => V): () => V {
  let result: { value: V } | undefined;
  return () => (result ??= { value: compute() }).value;
}
