import { seededRandom, type Random } from '../../src/base/random';
import type { Package } from './install';
import type { ToolCall } from './mock/wire';
import type { Content } from './request';
import type { Terminal } from './terminal';
import type { Site, Workspace } from './workspace';

export const PROMPT = 'PROMPTWORD';
/** Each client is proven on at least this many. */
export const RANDOM_WORKSPACES = 25;
export const DUMMY_KEY = 'dummy-key-for-loopback-mock';

export interface Run extends Site {
  readonly workspace: Workspace;
  /** The folder of the client's package. */
  readonly installed: string;
  /** The mock's address, without a path. */
  readonly url: string;
}

export interface Launch {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Types the prompt, where the command does not carry it. `until` polls, and gives up when the capture ends. */
  readonly converse?: (terminal: Terminal, until: (isDone: () => boolean) => Promise<void>) => Promise<void>;
}

/** A change to the empty workspace, whose cost is stored as a difference. */
export interface Variant {
  readonly workspace: Omit<Workspace, 'name' | 'model'>;
  /** The part of the request that the product counts itself, such as the user's content. */
  readonly ownText?: RegExp;
  /** Measured on every model, not once for a family. */
  readonly perModel?: boolean;
}

/** How to run one real client, interactively, against the mock. */
export interface Driver {
  /** The client's id in the product, and its folder under `src/clients`. */
  readonly id: string;
  readonly npm: Package;
  /** Finishes the install, while there is still a network. */
  prepare?(installed: string): void;
  /** The files of every run on this model, which a report must see too. `launch` writes them. */
  ownFiles?(model: string, url: string): Readonly<Record<string, string>>;
  /** May write first-run answers to the scratch home. */
  launch(run: Run): Launch;
  /** The call that hands the prompt to a subagent. */
  delegation?(subagent: string): ToolCall;
  /** The models of the built-in table. Variants are measured on the first of each family and shared. */
  readonly families: readonly (readonly [string, ...string[]])[];
  readonly variants: Readonly<Record<string, Variant>>;
  /** The entries of the client's own listings, by key, each with its line break. */
  lines(content: Content): Readonly<Record<string, string>>;
  readonly fixtures: readonly Workspace[];
  /** Makes a random workspace, usually from a `Draft` and the other parts in `generators/`. */
  generate(random: Random, seed: number): Omit<Workspace, 'name'>;
}

export function randomWorkspace(driver: Driver, seed: number): Workspace {
  return { ...driver.generate(seededRandom(seed), seed), name: `random ${seed}`, seed };
}

export function workspaceNamed(
  driver: Driver,
  { name, seed }: Pick<Workspace, 'name' | 'seed'>,
): Workspace | undefined {
  return seed === undefined ? driver.fixtures.find((fixture) => fixture.name === name) : randomWorkspace(driver, seed);
}
