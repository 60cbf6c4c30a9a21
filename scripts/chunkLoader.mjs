// Bundled into dist/cli.js and dist/worker.js. Node 20 has no compile cache of its own, and its ES module loader
// takes none, so the chunks are CommonJS and are loaded here. Without the stored code a report after an edit takes
// a fifth longer, and with esbuild's own splitting a third longer. Below 15%, neither would be worth keeping.
import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';

/** Compiled code suits one engine only. Any other finds no such file, and compiles the source. */
export function codeCacheName(chunk) {
  return `${chunk}.${process.versions.v8}-${process.platform}-${process.arch}.cache`;
}

/** Runs a chunk; `require` loads Node's modules. Gives the scripts by file name; those that are loaded later are added. */
export function runChunk(folder, entry, require) {
  const scripts = new Map();
  const modules = new Map();
  const load = (name) => {
    if (modules.has(name)) return modules.get(name).exports;
    const filename = path.join(folder, name);
    const cache = codeCacheName(filename);
    const script = new Script(`(function(module,exports,require){${fs.readFileSync(filename, 'utf8')}\n})`, {
      filename,
      cachedData: fs.existsSync(cache) ? fs.readFileSync(cache) : undefined,
    });
    const module = { exports: {} };
    scripts.set(name, script);
    script.runInThisContext()(module, module.exports, resolve);
    modules.set(name, module);
    return module.exports;
  };
  const resolve = (id) => {
    const exportsOf = () => (id.startsWith('./') ? load(id.slice(2)) : require(id));
    return /^\.\/chunk-|^node:child_process$/.test(id) ? onFirstUse(exportsOf) : exportsOf();
  };
  load(entry);
  return scripts;
}

/**
 * Loads a module when one of its exports is first read, so that a command pays only for the code that it runs.
 * No module may therefore be imported for its side effects.
 */
function onFirstUse(exportsOf) {
  const get = (_, key) => {
    const exports = exportsOf();
    Object.setPrototypeOf(stub, null);
    return Object.defineProperties(stub, Object.getOwnPropertyDescriptors(exports))[key];
  };
  const stub = Object.create(new Proxy({}, { get }));
  return stub;
}
