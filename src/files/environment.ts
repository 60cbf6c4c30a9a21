export type Environment = Readonly<Record<string, string | undefined>>;

export function variableOf(env: Environment, name: string): string | undefined {
  return Object.hasOwn(env, name) ? env[name] : undefined;
}

/** Like `{ ...under, ...over }`, but it reads only what is asked for, so a cached report depends on nothing else. */
export function layered(under: Environment, over: Environment): Environment {
  return environmentOf(
    (name) => variableOf(over, name) ?? variableOf(under, name),
    () => Object.keys({ ...under, ...over }),
  );
}

/** Notes which variables are read, and whether their names were listed. */
export class RecordingEnvironment {
  readonly env: Environment;
  readonly names = new Set<string>();
  wasListed = false;

  constructor(base: Environment) {
    this.env = environmentOf(
      (name) => {
        this.names.add(name);
        return variableOf(base, name);
      },
      () => {
        this.wasListed = true;
        return Object.keys(base);
      },
    );
  }
}

function environmentOf(valueOf: (name: string) => string | undefined, names: () => string[]): Environment {
  const get = (_: object, name: string | symbol): string | undefined =>
    typeof name === 'string' ? valueOf(name) : undefined;
  const handler: ProxyHandler<Environment> = {
    get,
    has: (target, name) => get(target, name) !== undefined,
    ownKeys: names,
    getOwnPropertyDescriptor(target, name) {
      const value = get(target, name);
      return value === undefined ? undefined : { value, enumerable: true, configurable: true };
    },
  };
  return new Proxy({}, handler);
}
