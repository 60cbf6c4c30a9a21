import type { Driver } from '../driver';
import { claudeCode } from './claudeCode';
import { openCode } from './openCode';

export const DRIVERS: readonly Driver[] = [claudeCode, openCode];
