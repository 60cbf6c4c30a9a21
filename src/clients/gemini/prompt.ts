import { resolveWritten } from '../../files/paths';
import type { TextFile } from '../../files/tree';
import type { BuiltIn } from '../shared/builtIn';
import { addSentFile } from '../shared/instructions';
import type { Scan } from '../shared/scan';
import { addUnknowable } from '../shared/unmeasured';
import type { Settings } from './settings';
import type { ToolFilter } from './toolFilter';
import { inSystemPrompt } from './wrappers';

/** Parts of the prompt that were not measured apart. Without one, the whole is left out so that "at least" holds. */
const SECTIONS = ['PREAMBLE', 'COREMANDATES', 'HOOKCONTEXT', 'OPERATIONALGUIDELINES'];

/** Adjusts the built-in prompt to the settings, or puts the user's own in its place, and says what it lists. */
export function scanPrompt(
  scan: Scan,
  settings: Settings,
  filter: ToolFilter,
  builtIn: BuiltIn,
): { listsSkills: boolean; listsSubagents: boolean } {
  const own = ownPrompt(scan, settings);
  const canPlan = settings.value('general', 'plan', 'enabled') !== false;
  const startsPlanning = canPlan && settings.value('general', 'defaultApprovalMode') === 'plan';
  const isOff = (section: string): boolean =>
    /^\s*(0|false)\s*$/i.test(settings.variable(`GEMINI_PROMPT_${section}`) ?? '');
  const cut = own ? undefined : [...SECTIONS, startsPlanning ? 'PLANNINGWORKFLOW' : 'PRIMARYWORKFLOWS'].find(isOff);
  const isReplaced = own !== undefined || cut !== undefined;
  const narrates = ['general', 'experimental'].map((key) => settings.value(key, 'topicUpdateNarration'));
  const variants = {
    planMode: startsPlanning,
    noPlanMode: !startsPlanning && (!canPlan || filter.removes('enter_plan_mode')),
    noNarration: (narrates[0] ?? narrates[1]) === false,
    tracker: settings.value('experimental', 'taskTracker') === true,
  };
  for (const [name, isOn] of Object.entries(variants))
    if (isOn) builtIn.apply(isReplaced ? { ...builtIn.variant(name), text: 0 } : name);
  // The tree is an item of its own. The variant for git is measured without it.
  if (scan.context.gitRoot && !isReplaced && !isOff('GIT')) builtIn.apply('git');
  else builtIn.removeLine('tree');
  if (isReplaced) {
    builtIn.apply('ownPrompt');
    // Both listings are put back here. Each is taken out again where it turns out to be empty or left out.
    builtIn.addTokens(-builtIn.variant('noSkills').text - builtIn.variant('noAgents').text);
  }
  if (cut) addUnknowable(scan, 'The rest of the prompt', `GEMINI_PROMPT_${cut} turns off a part of unknown size.`);
  if (!own)
    return {
      listsSkills: !isOff('AGENTSKILLS'),
      listsSubagents: !filter.removes('invoke_agent') && !isOff('AGENTCONTEXTS'),
    };

  const reason = "It replaces Gemini CLI's own prompt, as GEMINI_SYSTEM_MD says.";
  addSentFile(scan, own, { text: inSystemPrompt(own.text.trim()), reason });
  return { listsSkills: own.text.includes('${AgentSkills}'), listsSubagents: own.text.includes('${SubAgents}') };
}

function ownPrompt(scan: Scan, settings: Settings): TextFile | undefined {
  const { cwd, host } = scan.context;
  const written = settings.variable('GEMINI_SYSTEM_MD')?.trim();
  if (!written || /^(0|false)$/i.test(written)) return undefined;
  return scan.read(resolveWritten(/^(1|true)$/i.test(written) ? '.gemini/system.md' : written, cwd, host.home));
}
