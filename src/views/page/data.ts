import { basename } from 'node:path';
import type { Analysis, Summary } from '../../analysis/analysis';
import type { Changes } from '../../features/changes/changes';
import type { Review } from '../../features/evals/review';
import { plainItem, type Item } from '../../report/item';
import type { Usage } from '../../features/usage/usage';
import { columnOf, type ClientColumn } from '../comparison';
import type { Html } from './html';

export interface PageData {
  /** The folder's name. */
  readonly name: string;
  readonly summary: Summary;
  /** The page names an item by its index here. */
  readonly items: readonly Item[];
  readonly clients: readonly ClientColumn[];
  readonly usage?: Usage;
  /** Present once there is a baseline. */
  readonly review?: Review;
  /** The comparison, or why it could not be made. */
  readonly changes?: Changes | { readonly failure: string };
}

export interface Section {
  readonly title: string;
  readonly body: Html;
}

export function pageDataOf(analysis: Analysis, clients: readonly Analysis[], changes?: PageData['changes']): PageData {
  return {
    name: basename(analysis.request.folder),
    summary: analysis.summary,
    items: analysis.items.map((item) => plainItem(item, false)),
    clients: clients.map(columnOf),
    changes,
  };
}
