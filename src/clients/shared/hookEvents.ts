import { asArray, valueAt } from '../../base/values';
import { locateKey, type DataDocument } from '../../formats/document';
import type { Declaration } from './bundles';
import type { Scan } from './scan';

/** The events on which a client passes a hook's output to the model. */
export interface HookEvents {
  /** At the start, or with each prompt. */
  readonly always: readonly string[];
  /** Around a tool's call or a subagent's start. */
  readonly conditional: readonly string[];
  /** Whether one entry of an event's list runs. */
  readonly runs?: (entry: unknown) => boolean;
  /** Set if a row's name tells its file. */
  readonly namesFile?: boolean;
}

/** One row for each such event in each table of hooks. A whole file has its table under `hooks`. */
export function addHookEvents(scan: Scan, events: HookEvents, tables: readonly (Declaration | DataDocument)[]): void {
  const { runs = (): boolean => true } = events;
  const reason = 'Not measured: what a hook adds is known only when it runs.';
  for (const { document, keys } of tables.map((it) => ('keys' in it ? it : { document: it, keys: ['hooks'] })))
    for (const load of ['always', 'conditional'] as const)
      for (const event of events[load]) {
        if (!asArray(valueAt(document.value, [...keys, event])).some(runs)) continue;
        const name = events.namesFile ? `${event} in ${scan.nameOf(document.file.path)}` : event;
        scan.add({ kind: 'hook', name, load, tokens: null, reason, source: locateKey(document, [...keys, event]) });
      }
}
