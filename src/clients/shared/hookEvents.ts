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

export function hooksKeyOf(document: DataDocument): Declaration {
  return { document, keys: ['hooks'] };
}

/** One row for each such event in each table of hooks. */
export function addHookEvents(scan: Scan, events: HookEvents, tables: readonly Declaration[]): void {
  const { runs = (): boolean => true } = events;
  for (const { document, keys } of tables)
    for (const load of ['always', 'conditional'] as const)
      for (const event of events[load].filter((name) => asArray(valueAt(document.value, [...keys, name])).some(runs)))
        scan.add({
          kind: 'hook',
          name: events.namesFile ? `${event} in ${scan.nameOf(document.file.path)}` : event,
          load,
          tokens: null,
          reason: 'Not measured: what a hook adds is known only when it runs.',
          source: locateKey(document, [...keys, event]),
        });
}
