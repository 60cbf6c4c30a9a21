import type { Driver } from '../driver';
import { claudeCode } from './claudeCode';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';
import { openCode } from './openCode';
import { vscodeChat } from './vscodeChat';

export const DRIVERS: readonly Driver[] = [claudeCode, openCode, codex, gemini, copilot, vscodeChat];
