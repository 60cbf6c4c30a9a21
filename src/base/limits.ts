/** Past one of these, the item is refused and the rest of the report stands. Listed in docs/security.md. */
export const LIMITS = {
  fileBytes: 32 * 1024 * 1024,
  yamlBytes: 4 * 1024 * 1024,
  logLineBytes: 8 * 1024 * 1024,
  nesting: 100,
  textNesting: 500,
  folderDepth: 12,
  walkedEntries: 20_000,
  imports: 1_000,
  parseMilliseconds: 2_000,
  sourceSteps: 10_000_000,
  sourceMilliseconds: 10_000,
  tools: 10_000,
  pages: 1_000,
  fillerTokens: 4_000_000,
  replyBytes: 8 * 1024 * 1024,
  serverOutputBytes: 32 * 1024 * 1024,
} as const;
