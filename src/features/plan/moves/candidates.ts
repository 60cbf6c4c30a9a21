import type { Analysis } from '../../../analysis/analysis';
import { stemOf } from '../../../files/paths';
import { frontMatterBlock } from '../../../formats/frontMatter';
import type { Section } from '../../../formats/markdown';
import type { Span } from '../../../formats/text';
import { GENERAL } from './cues';
import { canExtract } from './extract';
import { indexOf, type Index } from './indexes';
import { blocksIn, bodyOf, childrenOf, isBinding, isTaskSection, occasionOf, subsectionsOf, textOf } from './sections';
import { isUpfront, type Source } from './sources';

/** What an earlier move left. Moving that as well would put its text two steps away. */
const POINTER = /^(Read .* first when a task involves "|To look up an entry of ")/m;

/** A section that can leave its file. */
export interface Candidate {
  readonly source: Source;
  readonly section: Section;
  readonly removed: Span;
  readonly index?: Index;
  readonly isWholeFile?: boolean;
}

/** The largest sections that can be loaded on demand. They never overlap. */
export function candidatesIn(analysis: Analysis, source: Source): Candidate[] {
  const { file } = source;
  const mustStay = (section: Section): boolean => isUpfront(analysis, source, section) || isBinding(file, section);
  const visit = (section: Section, isWholeFile = false): Candidate[] => {
    const body = bodyOf(file, section);
    if (!body || (isWholeFile ? isUpfront(analysis, source, section) : mustStay(section))) return [];
    const inner = subsectionsOf(file, section);
    const index = indexOf(file, section);
    const removed = { start: index?.start ?? body.start, end: body.end };
    const hasOccasion = !isWholeFile && occasionOf(file, section) !== undefined;
    const isGeneral = ({ title }: Section): boolean => GENERAL.test(title);
    if (!inner.some(mustStay) && !POINTER.test(textOf(file, removed)) && canExtract(file, removed)) {
      if (index && !hasOccasion && !isBinding(file, section) && (isWholeFile || !isGeneral(section)))
        return [{ source, section, removed, index, isWholeFile }];
      if (!isWholeFile && (hasOccasion || !inner.some(isGeneral)) && isTaskSection(file, section))
        return [{ source, section, removed: body }];
    }
    return childrenOf(file, section).flatMap((child) => visit(child));
  };
  return visit(wholeOf(source), true);
}

/** The file as one section, under its title if it has one. */
function wholeOf({ file }: Source): Section {
  const start = frontMatterBlock(file.text)?.bodyStart ?? 0;
  const whole = { title: stemOf(file.path), level: 0, start, bodyStart: start, end: file.text.length };
  const [first, ...others] = childrenOf(file, whole);
  const isTitle = first?.level === 1 || blocksIn(file, whole)[0]?.start === first?.start;
  return first && isTitle && others.length === 0 ? first : whole;
}
