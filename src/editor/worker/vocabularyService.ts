import { CTOK, describeDownload, downloadVocabulary } from '../../tokens/vocabularyFiles';

export class VocabularyService {
  constructor(private readonly folder: string) {}

  describe(): string {
    return describeDownload(CTOK, this.folder);
  }

  download(): Promise<void> {
    return downloadVocabulary(CTOK, this.folder);
  }
}
