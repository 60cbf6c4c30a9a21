import { dirname, join } from 'node:path';
import { asArray, asObject, asString, valueAt } from '../../base/values';
import { resolveWritten } from '../../files/paths';
import { locateKey, type DataDocument } from '../../formats/document';
import type { Edit } from '../../formats/edits';
import { parseFrontMatter } from '../../formats/frontMatter';
import { locate, type Location } from '../../formats/text';
import { parseYaml } from '../../formats/yaml';
import { addUnlisted, isYes, MANUAL } from '../shared/listed';
import type { Scan } from '../shared/scan';
import type { Config } from './config';
import type { Skill } from './skillFiles';

const RULES = ['skills', 'config'];
const POLICY = ['policy', 'allow_implicit_invocation'];

function policyPath({ file }: Skill): string {
  return join(dirname(file.path), 'agents', 'openai.yaml');
}

/** The only switch that a project can hold. The user can still call the skill by name. */
export function offSwitchOf(skill: Skill): Edit[] {
  return [{ type: 'set', path: policyPath(skill), keys: POLICY, value: false }];
}

/** Where the last `[[skills.config]]` rule for a skill turns it off. */
export function disablingRule(
  scan: Scan,
  documents: readonly DataDocument[],
  name: string,
  path: string,
): Location | undefined {
  const { tree, host } = scan.context;
  const last = documents
    .flatMap((document) =>
      asArray(valueAt(document.value, RULES)).map((rule, index) => ({ document, rule: asObject(rule), index })),
    )
    .findLast(({ document, rule }) => {
      const written = asString(rule.path);
      if (written === undefined) return asString(rule.name)?.trim() === name;
      return tree.realPath(resolveWritten(written, dirname(document.file.path), host.home)) === tree.realPath(path);
    });
  return last?.rule.enabled === false ? locateKey(last.document, [...RULES, last.index, 'enabled']) : undefined;
}

/** The skills that no switch hides. The others become items, and switches without effect become findings. */
export function withoutHidden(scan: Scan, config: Config, skills: readonly Skill[]): Skill[] {
  return skills.filter((skill) => {
    const policy = scan.read(policyPath(skill));
    const rule = disablingRule(scan, config.ofUser, skill.name, skill.file.path);
    if (rule) addUnlisted(scan, skill, 'never', `Turned off in ${scan.nameOf(rule.path)}.`);
    else if (policy && valueAt(parseYaml(policy).value, POLICY) === false)
      addUnlisted(scan, skill, 'on-demand', 'Its agents/openai.yaml hides it until you call it by name.');
    else {
      if (!skill.plugin) reportIgnored(scan, config, skill);
      return true;
    }
    return false;
  });
}

function reportIgnored(scan: Scan, config: Config, skill: Skill): void {
  const { name, file } = skill;
  const frontMatter = parseFrontMatter(file);
  const rule = disablingRule(scan, config.documents, name, file.path);
  if (!rule && !isYes(frontMatter.repaired?.[MANUAL])) return;
  const message = `Codex ignores ${rule ? "[[skills.config]] in a project's file" : `"${MANUAL}"`}, so ${name} is still listed.`;
  const fix = { title: `Hide ${name} with the switch that Codex reads`, edits: offSwitchOf(skill) };
  scan.reportOn('ignored-switch', name, rule ?? locate(file, frontMatter.keySpan(MANUAL)), message, [fix]);
}
