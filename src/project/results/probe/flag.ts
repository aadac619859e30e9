/** What makes Node load a file first, as NODE_OPTIONS spells it. */
export function preloadFlag(path: string): string {
  return `--require ${JSON.stringify(path)}`
}
