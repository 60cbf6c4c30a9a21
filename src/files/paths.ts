import path from 'node:path';

/** True for the folder itself too. Both paths are absolute and normalised. */
export function isInside(folder: string, candidate: string, flavour: path.PlatformPath = path): boolean {
  const [outer, inner] = flavour.sep === '\\' ? [folder.toLowerCase(), candidate.toLowerCase()] : [folder, candidate];
  return inner === outer || inner.startsWith(outer.endsWith(flavour.sep) ? outer : outer + flavour.sep);
}

/** The folder and its parents, nearest first, up to and including `stop` or the file system's root. */
export function ancestors(folder: string, stop?: string, flavour: path.PlatformPath = path): string[] {
  const parent = flavour.dirname(folder);
  const isStop = stop !== undefined && isInside(folder, stop, flavour) && isInside(stop, folder, flavour);
  return isStop || parent === folder ? [folder] : [folder, ...ancestors(parent, stop, flavour)];
}

export function toSlashes(native: string, flavour: path.PlatformPath = path): string {
  return native.replaceAll(flavour.sep, '/');
}

export function relativeSlashed(from: string, to: string): string {
  return toSlashes(isInside(from, to) ? to.slice(from.length).replace(/^[\\/]/, '') : path.relative(from, to));
}

/** Resolves a path as config files spell it: absolute, relative to `base`, or starting with `~/`. */
export function resolveWritten(written: string, base: string, home: string, flavour: path.PlatformPath = path): string {
  return /^~([\\/]|$)/.test(written) ? flavour.join(home, written.slice(1)) : flavour.resolve(base, written);
}

export function stemOf(file: string): string {
  return path.basename(file, path.extname(file));
}
