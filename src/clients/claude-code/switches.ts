import { join } from 'node:path';
import { asObject, asString, valueAt } from '../../base/values';
import type { Size } from '../../tokens/counter';
import type { BuiltIn } from '../shared/builtIn';
import { isYes } from '../shared/listed';
import type { Scan } from '../shared/scan';
import { readQuietly } from '../shared/settings';
import { addUncounted, addUnknowable, hasManagedPreferences } from '../shared/unmeasured';
import { hasLongPrompt } from './models';
import type { Settings } from './settings';

const COMMIT_NOTE: Size = [210, 147, 134];
/** Without the name of the language, which it has three times. */
const LANGUAGE_NOTE: Size = [137, 106, 95];

/** The three lines of prompt and the short Bash, Edit and Read of bare mode, as 2.1.358 sends them. */
const BARE_REQUEST: Size = [1335, 997, 609];

/** Variables whose effect is not counted. */
const ADDING = [
  'CLAUDE_CODE_BRIEF',
  'CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS',
  'CLAUDE_CODE_PERFORCE_MODE',
  'CLAUDE_CODE_USE_POWERSHELL_TOOL',
];
const ADDING_BY_VALUE = ['CLAUDE_CODE_PLUGIN_DIRS', 'CLAUDE_CODE_PLUGIN_SEED_DIR', 'CLAUDE_CODE_UPFRONT_TOOLS'];
const REPLACING = [
  'CLAUDE_CODE_COORDINATOR_MODE',
  'CLAUDE_CODE_DISABLE_ATTACHMENTS',
  'CLAUDE_CODE_DISABLE_BACKGROUND_TASKS',
  'CLAUDE_CODE_REMOTE',
  'CLAUDE_CODE_RESTRICTED',
];

/** Bare and safe mode load no instructions, memory, skills, subagents or servers of the user's. */
export function scanMode(scan: Scan, settings: Settings, builtIn: BuiltIn): 'bare' | 'safe' | undefined {
  const variable = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'].find((name) => isYes(settings.variable(name)));
  if (!variable) return undefined;
  addUnknowable(scan, variable, 'it keeps your files and servers from loading, but some settings may still add text.');
  if (variable === 'CLAUDE_CODE_SAFE_MODE') {
    builtIn.apply('noMemory');
    return 'safe';
  }
  builtIn.removeTools(() => true);
  builtIn.replaceText(scan.size(BARE_REQUEST));
  return 'bare';
}

/** The settings that change the client's own text. What cannot be counted gets a row without a figure. */
export function scanSwitches(scan: Scan, settings: Settings, builtIn: BuiltIn): void {
  const language = asString(settings.value('language'));
  if (!settings.speaker) {
    if (language) builtIn.addTokens(scan.size(LANGUAGE_NOTE) + 3 * scan.count(language));
    const { commit, pr } = settings.table('attribution');
    const isUnsigned = settings.value('attribution')
      ? commit === '' && pr === ''
      : settings.value('includeCoAuthoredBy') === false;
    if (isUnsigned && settings.isOn('includeGitInstructions', 'CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS'))
      builtIn.addTokens(-scan.size(COMMIT_NOTE));
  }

  const [remote] = readQuietly(scan.context, [join(settings.folder, 'remote-settings.json')], 'json');
  const shortPrompt = settings.variable('CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT');
  addUncounted(scan, {
    ...Object.fromEntries(ADDING.map((name) => [name, isYes(settings.variable(name))])),
    ...Object.fromEntries(ADDING_BY_VALUE.map((name) => [name, settings.variable(name)])),
    CLAUDE_CODE_EXTRA_BODY: /"(system|tools|messages)"/.test(settings.env.CLAUDE_CODE_EXTRA_BODY ?? ''),
    CLAUDE_CODE_SIMPLE_SYSTEM_PROMPT: shortPrompt && isYes(shortPrompt) === hasLongPrompt(scan.context.model),
    advisorModel: settings.value('advisorModel'),
    ultracode: settings.value('ultracode') === true,
    'sandbox.enabled': settings.value('sandbox', 'enabled') === true,
    'Plan mode': settings.value('permissions', 'defaultMode') === 'plan',
    'Claude in Chrome': valueAt(settings.state?.value, ['claudeInChromeDefaultEnabled']) === true,
    'Managed settings from a helper program': settings.policy.policyHelper ?? settings.policy.policyHelpers,
    'Managed settings from the server': Object.keys(asObject(remote?.value)).length > 0,
    'Managed settings from a device profile': hasManagedPreferences(scan, 'com.anthropic.claudecode'),
  });
  for (const name of REPLACING.filter((variable) => isYes(settings.variable(variable))))
    addUnknowable(scan, name, 'it makes Claude Code leave out or replace some of what is counted here.');
}
