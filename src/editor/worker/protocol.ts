import type { Analysis } from '../../analysis/analysis';
import type { Session } from '../../analysis/session';
import type { Usage } from '../../features/usage/usage';
import type { SignIn } from '../../mcp/definition';
import type { Relay } from '../../network/relay';

/** The first argument of every service. It is for the folder that the call names, or else for the active one. */
export interface Latest {
  readonly session: Session;
  readonly analysis: Analysis;
  /** What the logs say, if they were read for this folder and client. */
  readonly usage?: Usage;
}

/** What the worker may ask of the editor. */
export interface EditorServices {
  /** Something that was read has changed. */
  readonly changed: { files(): void; logs(): void };
  readonly signIn: SignIn;
  readonly relay: Relay;
}
