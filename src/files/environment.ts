export type Environment = Readonly<Record<string, string | undefined>>;

/** Windows ignores the case of names and a copy does not, so there they are put in capitals, as our code spells them. */
export function copyOf(env: Environment, platform = process.platform): Environment {
  if (platform !== 'win32') return { ...env };
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
}

/** On Windows any case will do, and of two spellings the one that was added last wins. */
export function variableOf(env: Environment, name: string, platform = process.platform): string | undefined {
  if (platform !== 'win32') return Object.hasOwn(env, name) ? env[name] : undefined;
  return Object.entries(env).findLast(([other]) => other.toUpperCase() === name.toUpperCase())?.[1];
}
