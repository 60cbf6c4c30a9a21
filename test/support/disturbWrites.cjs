// Preloaded into the command line. KILL_AT=N kills it after its Nth change to the project; RENAME_MS delays each rename.
const fs = process.getBuiltinModule('node:fs');

let count = 0;
for (const name of ['mkdirSync', 'writeFileSync', 'chmodSync', 'renameSync', 'rmSync', 'rmdirSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (!String(path).startsWith(process.cwd())) return real(path, ...rest);
    if (name === 'renameSync')
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(process.env.RENAME_MS ?? 0));
    const result = real(path, ...rest);
    if (++count === Number(process.env.KILL_AT)) process.kill(process.pid, 'SIGKILL');
    return result;
  };
}
