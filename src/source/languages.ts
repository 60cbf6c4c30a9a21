export function isSourceFile(path: string): boolean {
  return isManifest(path) || (/\.(?:[cm]?[jt]s|[jt]sx|py)$/i.test(path) && !/\.d\.[cm]?ts$/i.test(path));
}

/** A VS Code extension declares its tools here. */
export function isManifest(path: string): boolean {
  return /(?:^|[\\/])package\.json$/.test(path);
}
