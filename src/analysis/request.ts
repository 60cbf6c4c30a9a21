import type { Levels } from '../report/report';
import type { EditorFacts } from '../clients/client';
import type { LoggedHooks } from '../clients/logs';
import type { Overlay } from '../files/overlay';
import type { ProjectSettings } from '../project/schema';
import type { CounterChoice } from '../tokens/counters';

/** What to analyse. Plain data, so that it can cross into a worker. */
export interface AnalysisRequest extends CounterChoice {
  /** The opened folder. */
  readonly folder: string;
  /** Where the agent starts, if in a subfolder. */
  readonly start?: string;
  readonly client?: string;
  /** Leaves out the findings of the workspace's other clients. */
  readonly alone?: boolean;
  readonly clientVersion?: string;
  /** One of the client's `profiles`. */
  readonly profile?: string;
  readonly model?: string;
  readonly window?: number;
  /** The editor's settings, which hold for every client that can follow them. `model` and `window` come first. */
  readonly preferred?: { readonly model?: string; readonly window?: number };
  /** What the client's log says that it ran on. Stands in for a default, never for a choice. */
  readonly seen?: { readonly model?: string; readonly hooks?: LoggedHooks };
  /** Set where the user does not want the client's logs read. */
  readonly withoutLogs?: boolean;
  /**
   * `project` leaves out the client's own cost and the user's home files.
   * `shared` also leaves out what git does not share; `sharedAnalysis` makes such an analysis.
   * `committed` leaves out all else that differs between machines; `committedRequest` makes such a request.
   */
  readonly scope?: 'all' | 'project' | 'shared' | 'committed';
  /** Set in a workspace that is not trusted, where only the ignore files tell what git shares. */
  readonly withoutGit?: boolean;
  /** Spares a second scan where `summary.ceiling` is not shown. */
  readonly withoutCeiling?: boolean;
  readonly levels?: Levels;
  /** The user's own windows and prices, above those of the project file. */
  readonly models?: ProjectSettings['models'];
  /** The project as it was at this git revision. The overlay, if any, lies on top. */
  readonly revision?: string;
  readonly overlay?: Overlay;
  /** Files on screen, whose tools are linted without being listed under `sources`. */
  readonly openFiles?: readonly string[];
  /** Saved lists of tools, by absolute path, which are analysed instead of the client's files. */
  readonly catalogs?: readonly string[];
  readonly editor?: EditorFacts;
}
