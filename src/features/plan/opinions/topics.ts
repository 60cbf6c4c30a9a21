import type { Analysis } from '../../../analysis/analysis';
import { fingerprint } from '../../../base/hash';
import { sectionsOf, type Section } from '../../../formats/markdown';
import { locate, type Span } from '../../../formats/text';
import { isGenerated } from '../../../formats/regions';
import { bodyOf, childrenOf, textOf } from '../moves/sections';
import { isUpfront, preloadedSources, subjectOf, type Source } from '../moves/sources';

const KEY_LENGTH = 12;

/** A section, or a whole file at level 0. */
export interface Topic extends Section {
  readonly source: Source;
  readonly subject: string;
  /** The line of its heading. */
  readonly line: number;
  /** Its text up to the first subsection. */
  readonly own: Span;
  /** These name its whole text and its own, whatever the path and the line ends. */
  readonly key: string;
  readonly ownKey: string;
  /** Its own text is generated, or is listed under `upfront`. */
  readonly isFixed: boolean;
  readonly children: readonly Topic[];
}

/** The files that are sent on every turn, in the same order for every client. */
export function preloadedTopics(analysis: Analysis): Topic[] {
  return preloadedSources(analysis)
    .filter((source) => !isUpfront(analysis, source))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((source) => {
      const { file, name } = source;
      const keyOf = (span: Span): string =>
        fingerprint(textOf(file, span).replaceAll('\r\n', '\n').trimEnd()).slice(0, KEY_LENGTH);
      const topicOf = (section: Section, isInUpfront: boolean): Topic => {
        const isFile = section.level === 0;
        const inner = childrenOf(file, section);
        const own = { start: section.start, end: inner[0]?.start ?? section.end };
        const isListed = isInUpfront || (!isFile && isUpfront(analysis, source, section));
        const body = bodyOf(file, { ...section, ...own }) ?? { start: section.start, end: section.start + 1 };
        return {
          ...section,
          source,
          subject: isFile ? name : subjectOf(source, section),
          line: locate(file, section).line,
          own,
          key: keyOf(section),
          // A file that opens with a heading has no text of its own to be known by.
          ownKey: keyOf(isFile ? { start: 0, end: sectionsOf(file)[0]?.bodyStart ?? section.end } : own),
          isFixed: isListed || isGenerated(file, body),
          children: inner.map((child) => topicOf(child, isListed)),
        };
      };
      const whole = topicOf({ title: name, level: 0, start: 0, bodyStart: 0, end: file.text.length }, false);
      return { ...whole, ownKey: fingerprint(['file', whole.ownKey]).slice(0, KEY_LENGTH) };
    });
}

/** The topics with everything under them, in reading order. */
export function flattened(topics: readonly Topic[]): Topic[] {
  return topics.flatMap((topic) => [topic, ...flattened(topic.children)]);
}

/** The lines of a topic's own text, by their numbers. */
export function ownLines({ own, line, source }: Topic): [number, string][] {
  const lines = source.file.text.slice(own.start, own.end).split(/\r?\n/);
  return lines.flatMap((each, index): [number, string][] => (each.trim() === '' ? [] : [[line + index, each]]));
}
