import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { unique } from '../../base/collections';
import { asObject, type JsonObject } from '../../base/values';
import { ancestors, resolveWritten } from '../../files/paths';
import type { Scan } from '../shared/scan';
import { activeProfile, type Profile } from './profile';

/** The profile's and the workspace's `settings.json`. */
export class Settings {
  readonly profile: Profile;
  /** The folders in which the project's customisations are looked for. */
  readonly roots: readonly string[];
  private readonly values: JsonObject;

  constructor(private readonly scan: Scan) {
    const { cwd, root } = scan.context;
    this.profile = activeProfile(scan.context);
    // VS Code keeps what it can read of settings with a syntax error.
    const texts = [this.profile.settings, join(cwd, '.vscode', 'settings.json')].map((path) => scan.read(path)?.text);
    this.values = Object.fromEntries(texts.flatMap((text = '') => Object.entries(asObject(parse(text)))));
    this.roots = this.values['chat.useCustomizationsInParentRepositories'] === true ? ancestors(cwd, root) : [cwd];
  }

  value(key: string): unknown {
    return this.values[key];
  }

  isOn(key: string): boolean {
    return this.values[key] !== false;
  }

  /** The default folders of one kind, as a `chat.*Locations` setting adds to them or turns them off. */
  folders(key: string, defaults: readonly string[]): string[] {
    const switches = { ...Object.fromEntries(defaults.map((folder) => [folder, true])), ...asObject(this.values[key]) };
    const { home } = this.scan.context.host;
    const written = Object.keys(switches).filter((folder) => switches[folder]);
    return unique(written.flatMap((folder) => this.roots.map((root) => resolveWritten(folder, root, home))));
  }
}
