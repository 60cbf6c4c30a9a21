import { meaningsOf, type Terms } from './terms';

/** Jobs that many servers offer under unrelated names. `extras` may stand in a name without changing the job. */
const STAPLES = [
  { actions: 'search', subjects: 'place', extras: 'local text around keyword' },
  { actions: 'run search get', subjects: 'sql', extras: 'query database' },
  { actions: 'create write', subjects: 'memory', extras: 'fact' },
  { actions: 'search', subjects: 'memory', extras: 'fact recall' },
  { actions: 'run create', subjects: 'command', extras: 'process' },
].map(({ actions, subjects, extras }) => ({
  name: `${actions} ${subjects}`,
  actions: actions.split(' '),
  subjects: [...meaningsOf(subjects)],
  allowed: meaningsOf(`${subjects} ${extras}`),
}));

export function stapleOf(action: string | undefined, objects: readonly string[], claim: Terms): string | undefined {
  return STAPLES.find(
    ({ actions, subjects, allowed }) =>
      actions.includes(action ?? '') &&
      subjects.some((term) => claim.has(term)) &&
      objects.every((term) => allowed.has(term)),
  )?.name;
}
