import table from '../copilot/builtIn.json';
import { scanExtras } from '../copilot/extras';
import { scanInstructions } from '../copilot/instructions';
import { scanPluginRules } from '../copilot/pluginRules';
import { readPlugins } from '../copilot/plugins';
import { scanServers } from '../copilot/servers';
import { Settings as CopilotSettings } from '../copilot/settings';
import { scanSkills } from '../copilot/skills';
import { scanSubagents } from '../copilot/subagents';
import { addUnknowable } from '../shared/documented';
import type { Scan } from '../shared/scan';
import { addBuiltIn, builtInOf, localBuiltIn } from './builtIn';
import type { Settings } from './settings';
import { scanTools } from './tools';

/** This harness runs Copilot CLI's engine, which finds its own files. VS Code hands it further servers and tools. */
export function scanCopilotHarness(scan: Scan, editorSettings: Settings): void {
  const settings = new CopilotSettings(scan.context, scan);
  const builtIn = builtInOf(scan, table, 'other');
  const plugins = readPlugins(scan, settings);
  scanInstructions(scan, settings, builtIn);
  scanPluginRules(scan, plugins);
  scanSkills(scan, settings, plugins, builtIn);
  scanSubagents(scan, settings, plugins);
  // The editor's own tools take every request past the number at which the engine defers the others.
  scanServers(scan, settings, plugins, localBuiltIn(scan));
  scanTools(scan, editorSettings);
  scanExtras(scan, settings, plugins);
  addBuiltIn(builtIn, `Copilot CLI ${Object.keys(table)[0] ?? ''}`);
  addUnknowable(
    scan,
    "VS Code's additions to the Copilot harness",
    'its tools and directions, and what its own folders and extensions hold, could not be recorded.',
  );
  scan.notes.push(
    'New chats use the Copilot harness, which is counted like Copilot CLI. The local harness is counted when chat.defaultToCopilotHarness and chat.editor.preferCopilotHarness are off.',
  );
}
