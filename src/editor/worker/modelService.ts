import { sizeOf } from '../../features/models/cost';
import { isLocal, type Endpoint } from '../../features/models/endpoint';
import { endpointReplier } from '../../features/models/endpointReplier';
import type { Replier, Reply } from '../../features/models/replier';
import { listModels } from '../../features/models/send';
import { CTOK, describeDownload, downloadVocabulary, vocabularyFolder } from '../../tokens/vocabularyFiles';
import type { Latest } from './protocol';
import type { Run } from './channel';

export function list(_: Latest, endpoint: Endpoint): Promise<string[]> {
  return listModels(endpoint);
}

export function describe(_: Latest, endpoint: Endpoint, judge: string): Pick<Replier, 'model' | 'destination'> {
  const { model, destination } = endpointReplier(endpoint, judge);
  return { model, destination };
}

export function size({ analysis }: Latest, texts: readonly string[], endpoint?: Endpoint, model?: string): string {
  return sizeOf(analysis, texts, endpoint && !isLocal(endpoint) ? model : undefined);
}

export function reply(
  _: Latest,
  endpoint: Endpoint,
  judge: string,
  text: string,
  run: Pick<Run, 'signal'>,
): Promise<Reply> {
  return endpointReplier(endpoint, judge).reply(text, run.signal);
}

export function describeVocabulary({ session }: Latest): string {
  return describeDownload(CTOK, vocabularyFolder(session.cacheFolder));
}

export function getVocabulary({ session }: Latest): Promise<void> {
  return downloadVocabulary(CTOK, vocabularyFolder(session.cacheFolder));
}
