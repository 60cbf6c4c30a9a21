import type { Rule } from '../rule';
import { caveatFirst } from './caveat-first';
import { duplicatesBuiltIn } from './duplicates-built-in';
import { emptyDescription } from './empty-description';
import { missingWhenToUse } from './missing-when-to-use';
import { oversizedDescription } from './oversized-description';
import { schemaMismatch } from './schema-mismatch';
import { tooManyTools } from './too-many-tools';
import { toolFamily } from './tool-family';
import { unboundedResults } from './unbounded-results';
import { undocumentedOutput } from './undocumented-output';
import { unknownTool } from './unknown-tool';
import { vagueDescription } from './vague-description';

export const DESCRIPTION_RULES: readonly Rule[] = [
  duplicatesBuiltIn,
  missingWhenToUse,
  emptyDescription,
  vagueDescription,
  oversizedDescription,
  caveatFirst,
  toolFamily,
  unboundedResults,
  unknownTool,
  schemaMismatch,
  undocumentedOutput,
  tooManyTools,
];
