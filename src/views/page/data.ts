import { basename } from 'node:path';
import type { Analysis, Summary } from '../../analysis/analysis';
import type { Changes, Shown } from '../../features/changes/changes';
import type { Review } from '../../features/evals/review';
import type { Location } from '../../formats/text';
import type { ScannedItem } from '../../report/item';
import type { Usage } from '../../features/usage/usage';
import { columnOf, type ClientColumn } from '../comparison';
import { ownLine } from '../readout';
import type { Html } from './html';

export interface PageData {
  /** The folder's name. */
  readonly name: string;
  readonly summary: Summary;
  /** The project's own tokens, in a sentence. */
  readonly own: string;
  /** The page names an item by its index here. */
  readonly items: readonly ScannedItem[];
  readonly clients: readonly ClientColumn[];
  readonly usage?: Usage;
  /** Present once an eval run or a sweep is stored. */
  readonly review?: Review;
  /** The comparison, or why it could not be made. */
  readonly changes?: Changes | { readonly failure: string };
  /** For each row of the comparison. The page names these by the indexes after those of `items`. */
  readonly changeSources?: readonly (Location | undefined)[];
  /** The user asked for the comparison. */
  readonly leadsWithChanges?: boolean;
}

export interface Section {
  readonly title: string;
  readonly body: Html;
}

/** The rows of a page that is saved as a file. */
export function exportedRows(withPersonal = false): Shown {
  return ({ sharing, items }) => sharing.folded(items, withPersonal);
}

/** Notes and the agent's own reasons can name a personal item, so they are kept only if `shared` has them too. */
export function exported(data: PageData, analysis: Analysis, shared?: Analysis): PageData {
  const items = exportedRows(!shared)(analysis);
  if (!shared) return { ...data, items };
  const reasons = new Set(shared.setup.items.map(({ reason }) => reason));
  return {
    ...data,
    summary: { ...data.summary, notes: data.summary.notes.filter((note) => shared.summary.notes.includes(note)) },
    items: items.map((item) => (reasons.has(item.reason) ? item : { ...item, reason: undefined })),
    usage: data.usage && { ...data.usage, results: [] },
  };
}

export function pageDataOf(analysis: Analysis, clients: readonly Analysis[], changes?: PageData['changes']): PageData {
  return {
    name: basename(analysis.request.folder),
    summary: analysis.summary,
    own: ownLine(analysis),
    items: analysis.items,
    clients: clients.map(columnOf),
    changes,
  };
}
