import { basename, dirname } from 'node:path';
import { uniqueBy } from '../../base/collections';
import { InputError } from '../../base/errors';
import type { Lever } from '../../clients/client';
import { stemOf } from '../../files/paths';
import { plainText, sectionsOf } from '../../formats/markdown';
import { locate } from '../../formats/text';
import { headingLevers } from '../../features/plan/moves';
import { preloadedSources, sourceAt } from '../../features/plan/moves/sources';
import { priceFixes, type PricedFix } from '../../features/plan/prices';
import { offlineAnalysis } from '../../features/trial';
import type { BudgetService } from './budgetService';

const LONGEST_NAME = 48;
const LONGEST_TRIGGER = 300;

export interface Heading {
  readonly path: string;
  /** Counted from 1. */
  readonly line: number;
}

interface Words {
  readonly name: string;
  readonly trigger: string;
}

/** One way to move a section, with the words that are proposed for it. */
export interface Way extends Heading, Words {
  readonly id: string;
  /** With its price. */
  readonly title: string;
  readonly isSkill: boolean;
}

/** Moves one section that the user chooses, in the user's own words. */
export class MoveService {
  constructor(private readonly budget: BudgetService) {}

  /** The sections of the cursor's file and of the files that are sent on every turn. The one at the cursor is first. */
  sections(cursor?: Heading): { title: string; file: string; heading: Heading }[] {
    const { analysis } = this.budget;
    const open = cursor && sourceAt(analysis, cursor.path);
    const sources = uniqueBy([...(open ? [open] : []), ...preloadedSources(analysis)], ({ file }) => file.path);
    const all = sources.flatMap(({ file, name }) =>
      sectionsOf(file).map((section) => ({
        title: plainText(section.title),
        file: name,
        heading: { path: file.path, line: locate(file, section).line },
      })),
    );
    const here = all.findLast(
      ({ heading }) => cursor && heading.path === open?.file.path && heading.line <= cursor.line,
    );
    return here ? [here, ...all.filter((section) => section !== here)] : all;
  }

  async ways(heading: Heading): Promise<Way[]> {
    const ways: Way[] = [];
    for (const lever of await this.levers(heading)) {
      const [fix] = await priceFixes(this.budget.session, this.budget.analysis, [lever]);
      const { path, line } = heading;
      if (fix)
        ways.push({
          path,
          line,
          id: lever.id,
          title: fix.title,
          ...destinationOf(lever),
          trigger: lever.trigger ?? '',
        });
    }
    return ways;
  }

  async nameProblem(way: Way, name: string): Promise<string | undefined> {
    if (name === way.name) return undefined;
    if (!/^[a-z\d]+(-[a-z\d]+)*$/.test(name) || name.length > LONGEST_NAME)
      return `Use up to ${LONGEST_NAME} lower-case letters, digits and single hyphens, which every agent accepts.`;
    return (await this.lever(way, { name, trigger: way.trigger }))
      ? undefined
      : `"${name}" is taken, or cannot be used here.`;
  }

  triggerProblem(trigger: string): string | undefined {
    if (!trigger) return 'Say when the text is needed.';
    return trigger.length > LONGEST_TRIGGER
      ? `This is sent on every turn, so keep it to ${LONGEST_TRIGGER} characters.`
      : undefined;
  }

  async move(way: Way, words: Words): Promise<PricedFix> {
    const lever = await this.lever(way, words);
    const [fix] = await priceFixes(this.budget.session, this.budget.analysis, lever ? [lever] : []);
    if (!fix) throw new InputError(`${way.path}: the section can no longer be moved this way, so nothing was changed`);
    return fix;
  }

  /** The id names the section, so a heading that has left its line is not mistaken for another. */
  private async lever(way: Way, { name, trigger }: Words): Promise<Lever | undefined> {
    const levers = await this.levers(way, {
      name: name === way.name ? undefined : name,
      trigger: trigger === way.trigger ? undefined : trigger,
    });
    return levers.find((lever) => lever.id === way.id && destinationOf(lever).name === name);
  }

  private async levers({ path, line }: Heading, words?: Partial<Words>): Promise<Lever[]> {
    const { session, analysis } = this.budget;
    const base = await offlineAnalysis(session, analysis);
    return headingLevers(session, base, base.place.tree.realPath(path), line, words);
  }
}

function destinationOf({ edits }: Lever): Pick<Way, 'name' | 'isSkill'> {
  const path = edits.find(({ type }) => type === 'create')?.path ?? '';
  const isSkill = basename(path) === 'SKILL.md';
  return { isSkill, name: isSkill ? basename(dirname(path)) : stemOf(path) };
}
