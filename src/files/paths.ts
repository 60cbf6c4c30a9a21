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

/** The same for every spelling of one path. Windows ignores case, takes either slash, and has a prefix for long paths. */
export function comparable(written: string, flavour: path.PlatformPath = path): string {
  if (flavour.sep === '/') return written;
  const plain = flavour
    .normalize(written)
    .replace(/^\\\\\?\\UNC\\/i, '\\\\')
    .replace(/^\\\\\?\\/, '');
  return plain.replace(/\\$/, '').toLowerCase();
}

/**
 * Follows links, but stays on a mapped or substituted drive. The system would name the share or folder behind it,
 * which the editor refuses and by which no agent knows the project.
 */
export function realPathOnDrive(
  written: string,
  resolved: (path: string) => string,
  flavour: path.PlatformPath = path,
): string {
  const real = resolved(written);
  const drive = flavour.parse(written).root.toUpperCase();
  if (!/^[A-Z]:/.test(drive)) return real;
  const behind = resolved(drive);
  return isInside(behind, real, flavour) ? flavour.join(drive, real.slice(behind.length)) : real;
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
