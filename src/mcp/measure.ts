import { stripVTControlCharacters } from 'node:util';
import { listOf, oneLine, shortened } from '../base/wording';
import { Deadline } from './deadline';
import type { Measurement, ServerDefinition, SignIn } from './definition';
import { explain, withOutput } from './failure';
import { ProcessTransport } from './processTransport';
import { redactCatalog, redactFailure } from './redaction';
import { readRemoteCatalog } from './remote';
import { readCatalog } from './session';

const REASON_LENGTH = 4000;

export interface MeasureOptions {
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  readonly signIn?: SignIn;
}

/** Starts or contacts a server, so the caller must have consent. Throws only on cancel, with the signal's reason. */
export async function measureServer(
  server: ServerDefinition,
  { timeoutMs, signal, signIn }: MeasureOptions,
): Promise<Measurement> {
  signal?.throwIfAborted();
  if (server.unresolved.length > 0) return { failure: oneLine(`No value for ${listOf(server.unresolved)}`) };
  const deadline = new Deadline(timeoutMs, signal);
  const { launch, unset = [] } = server;
  const tokens: string[] = [];
  const lacks = unset.length > 0 ? [oneLine(`There was no value for ${listOf(unset)}.`)] : [];
  let local: ProcessTransport | undefined;
  try {
    const listed = await (launch.transport === 'stdio'
      ? readCatalog(server, () => (local = new ProcessTransport(launch, server.inheritedEnv, deadline)), deadline)
      : readRemoteCatalog({ ...server, launch }, deadline, signIn, (secret) => tokens.push(secret)));
    signal?.throwIfAborted();
    const catalog = { ...listed, notes: [...listed.notes, ...lacks] };
    return { catalog: redactCatalog(server, catalog, tokens), date: new Date().toISOString(), origin: 'server' };
  } catch (error) {
    signal?.throwIfAborted();
    // Redacted before it is cut, so that no half of a secret is left.
    const clean = (text: string): string => redactFailure(server, stripVTControlCharacters(text), tokens).trim();
    const cause = local?.fault ?? explain(deadline.signal.aborted ? deadline.signal.reason : error);
    const reason = shortened(clean(cause), REASON_LENGTH);
    const failure = withOutput(reason, clean(local?.errorOutput ?? ''), local?.fault !== undefined);
    return { failure: oneLine([failure, ...lacks].join(failure.endsWith('.') ? ' ' : '. ')) };
  } finally {
    deadline.abort(new Error('The measurement is over'));
  }
}
