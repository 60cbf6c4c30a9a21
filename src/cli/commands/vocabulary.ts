import { InputError } from '../../base/errors';
import { cacheFolder, currentHost } from '../../files/host';
import { CTOK, describeDownload, downloadVocabulary, vocabularyFolder } from '../../tokens/vocabularyFiles';
import { printJson, printLines, printNote } from '../output';
import type { CommonOptions } from '../workspace';

export async function run(options: CommonOptions & { readonly from?: string }): Promise<void> {
  const source = { ...CTOK, url: options.from?.replace(/\/?$/, '/') ?? CTOK.url };
  if (!URL.canParse(source.url)) throw new InputError(`--from ${source.url}: it is not an address`);
  const folder = vocabularyFolder(cacheFolder(currentHost(options.home)));
  describeDownload(source, folder).split('\n').forEach(printNote);
  await downloadVocabulary(source, folder);
  if (options.json) printJson({ version: 1, folder });
  else printLines(['Claude models are now counted exactly, offline.']);
}
