import { join } from 'node:path';
import { catalogChoices } from '../../src/analysis/catalogs';
import { Disk, readInputFile } from '../../src/files/disk';
import type { Choice } from '../../src/report/item';
import { pairKey } from './scores';

interface Labels {
  readonly setups: readonly {
    id: string;
    servers: string[];
    overlap: string[][];
    unsure: string[][];
    heldOut?: boolean;
  }[];
  /** An item that is not listed has no when-not guidance. */
  readonly tools: Readonly<Record<string, { whenNot: string }>>;
}

/** Servers or collections that were labelled together. A pair that is not listed is distinct. */
export interface LabelledSetup {
  readonly id: string;
  readonly files: readonly string[];
  readonly choices: readonly Choice[];
  readonly overlap: ReadonlySet<string>;
  readonly unsure: ReadonlySet<string>;
  whenNot(subject: string): string;
}

/** Either the setups that are kept for one final score, or the others. */
export function setupsIn(folder: string, heldOut: boolean): LabelledSetup[] {
  const labels = JSON.parse(readInputFile(join(folder, 'labels.json')).text) as Labels;
  const tree = new Disk().view();
  return labels.setups
    .filter((setup) => (setup.heldOut ?? false) === heldOut)
    .map(({ id, servers, overlap, unsure }) => {
      const files = servers.map((server) => join(folder, 'servers', `${server}.json`));
      return {
        id,
        files,
        choices: catalogChoices(tree, files),
        overlap: new Set(overlap.map(pairKey)),
        unsure: new Set(unsure.map(pairKey)),
        whenNot: (subject) => labels.tools[subject]?.whenNot ?? 'no',
      };
    });
}
