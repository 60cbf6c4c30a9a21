const LIBRARIES = /^(marked|yaml|toml-eslint-parser|node:child_process)$/;

/** An esbuild plugin. These modules are slow to start and often not needed, so each starts when it is first used. */
export const lazyLibraries = {
  name: 'lazy-libraries',
  setup(build) {
    build.onResolve({ filter: LIBRARIES, namespace: 'file' }, ({ path }) => ({ path, namespace: 'lazy' }));
    build.onLoad({ filter: LIBRARIES, namespace: 'lazy' }, async ({ path }) => ({
      resolveDir: build.initialOptions.absWorkingDir,
      contents: `let library;
        for (const name of ${JSON.stringify(Object.keys(await import(path)))})
          Object.defineProperty(exports, name, { enumerable: true, get: () => (library ??= require('${path}'))[name] });`,
    }));
  },
};
