import type { Analysis } from '../../../analysis/analysis';
import type { Session } from '../../../analysis/session';
import type { Lever } from '../../../clients/client';
import { sectionsOf } from '../../../formats/markdown';
import { lineStartsOf } from '../../../formats/text';
import { clientsOfProject, type Agents } from '../../trial';
import { wishedIn } from './candidates';
import { homesOf, type Home } from './destinations';
import { groundOf, movesTo } from './ground';
import { leverId } from './names';
import { sourceAt, subjectOf, type Source } from './sources';
import type { Wish } from './wish';

/** The ways to move what the wish names, the best first. They are alternatives: apply one. */
export function wishLevers(session: Session, clients: Agents, source: Source, wish: Wish): Lever[] {
  const candidate = wishedIn(clients[0], source, wish);
  if (!candidate) return [];
  const ground = groundOf(session, clients);
  const firstOf = (homes: readonly Home[]): Lever[] => {
    for (const home of homes) {
      const moves = movesTo(ground, home, [candidate], []);
      if (moves.size > 0) return [...moves.values()];
    }
    return [];
  };
  const { own, linked } = homesOf(clients);
  return [...firstOf(own), ...firstOf(linked)].map((lever, position) =>
    position === 0 ? lever : { ...lever, id: leverId('link', wish.subject), kind: 'link' },
  );
}

/** The ways to move the section whose heading is on `line`, counted from 1. They are alternatives: apply one. */
export async function headingLevers(
  session: Session,
  analysis: Analysis,
  path: string,
  line: number,
  wording: Pick<Wish, 'name' | 'trigger'> = {},
): Promise<Lever[]> {
  const source = sourceAt(analysis, path);
  if (!source) return [];
  const offset = lineStartsOf(source.file.text)[line - 1] ?? -1;
  const section = sectionsOf(source.file).find(({ start, bodyStart }) => start <= offset && offset < bodyStart);
  if (!section) return [];
  const wish = { ...wording, subject: subjectOf(source, section) };
  return wishLevers(session, await clientsOfProject(session, analysis), source, wish);
}
