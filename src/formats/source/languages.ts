export function isSourceFile(path: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx|py)$/i.test(path) && !/\.d\.[cm]?ts$/i.test(path);
}
