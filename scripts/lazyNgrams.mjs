import { pathToFileURL } from 'node:url';

const BUCKETS = 8192;

function bucketOf(key, count) {
  let hash = 0;
  for (let at = 0; at < key.length; at++) hash = (hash * 131 + key.charCodeAt(at)) % count;
  return hash;
}

/**
 * The language detector builds 50,000 objects when it loads, which takes longer than a whole report. It only looks
 * them up by key, so they are bundled as short pieces of JSON, and a piece is parsed when it is first needed.
 */
export const lazyNgrams = {
  name: 'lazy-ngrams',
  setup(build) {
    build.onLoad({ filter: /eld[\\/]src[\\/]ngrams[\\/]\w+\.js$/ }, async ({ path }) => {
      const { ngrams, ...rest } = (await import(pathToFileURL(path).href)).ngramsData;
      const buckets = Array.from({ length: BUCKETS }, () => ({}));
      for (const [key, scores] of Object.entries(ngrams)) buckets[bucketOf(key, BUCKETS)][key] = scores;
      const contents = `${bucketOf}
        const texts = ${JSON.stringify(buckets.map((bucket) => JSON.stringify(bucket)))};
        const parsed = new Map();
        const get = (_, key) => {
          const at = bucketOf(key, texts.length);
          if (!parsed.has(at)) parsed.set(at, JSON.parse(texts[at]));
          return parsed.get(at)[key];
        };
        export const ngramsData = { ...${JSON.stringify(rest)}, ngrams: new Proxy({}, { get }) };`;
      return { contents };
    });
  },
};
