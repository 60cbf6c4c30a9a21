import { join } from 'node:path';
import { InputError, messageOf } from '../base/errors';
import { sha256 } from '../base/hash';
import { writeAtomically } from '../files/write';
import { request } from '../network/request';
import type { Tokenizer } from './counter';

interface VocabularyFile {
  readonly tokenizer: Tokenizer;
  readonly name: string;
  readonly bytes: number;
  readonly sha256: string;
}

interface VocabularySource {
  readonly url: string;
  readonly files: readonly VocabularyFile[];
}

/** Other people's work, so it is downloaded on request and never bundled. */
export const CTOK: VocabularySource = {
  url: 'https://raw.githubusercontent.com/sanderland/ctok/70872fd4981dc5990267923235b4114535bb4473/ctok/data/',
  files: [
    {
      tokenizer: 'claude-old',
      name: 'pieces_v3.json',
      bytes: 3_637_657,
      sha256: 'db4bf1474d51e3474779a27bcc417b894289438e9d26c8a8bad6e800e76ae311',
    },
    {
      tokenizer: 'claude-new',
      name: 'pieces_v4_7.json',
      bytes: 1_085_865,
      sha256: 'f027eb7228d1ac21c743d61963ecfdc5993e18c2cc4153fdd2f92d900776cf19',
    },
  ],
};

const DOWNLOAD_TIMEOUT_MS = 120_000;

export function vocabularyFolder(cacheFolder: string): string {
  return join(cacheFolder, 'vocabulary');
}

export function describeDownload(source: VocabularySource, folder: string): string {
  return [
    'The Claude piece lists of sanderland/ctok (MIT licence):',
    ...source.files.map(({ name, bytes }) => `${new URL(name, source.url).href} (${(bytes / 1e6).toFixed(1)} MB)`),
    `They are checked against pinned SHA-256 sums and stored in ${folder}. Nothing of yours is sent.`,
  ].join('\n');
}

/** Stores the files only if every one of them is the pinned one. */
export async function downloadVocabulary(source: VocabularySource, folder: string): Promise<void> {
  const contents = await Promise.all(
    source.files.map(async (file) => ({ file, data: await fetchPinned(new URL(file.name, source.url), file) })),
  );
  for (const { file, data } of contents) writeAtomically(join(folder, file.name), data);
}

async function fetchPinned(url: URL, file: VocabularyFile): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  try {
    const response = await request(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    let received = 0;
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      chunks.push(chunk);
      received += chunk.length;
      if (received > file.bytes) break;
    }
  } catch (error) {
    throw new InputError(
      `${url.href}: cannot be downloaded: ${messageOf(error instanceof Error ? (error.cause ?? error) : error)}`,
    );
  }
  const data = Buffer.concat(chunks);
  if (sha256(data) !== file.sha256)
    throw new InputError(`${url.href}: its SHA-256 is not the pinned one, so nothing was stored`);
  return data;
}
