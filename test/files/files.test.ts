import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { LIMITS } from '../../src/base/limits';
import { Disk, readInputFile } from '../../src/files/disk';
import { HOME_VARIABLES } from '../../src/clients/registry';
import { cacheFolder, withHome } from '../../src/files/host';
import { restricted, withOverlay } from '../../src/files/overlay';
import { ancestors, isInside, resolveWritten } from '../../src/files/paths';
import { readIfPossible } from '../../src/files/tree';
import { findGitRoot, glob, walk } from '../../src/files/walk';
import { writeChanges, writePrivateJson } from '../../src/files/write';

describe('files', () => {
  let root: string;
  beforeEach(() => (root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'files-')))));
  afterEach(() => fs.rmSync(root, { recursive: true }));

  const at = (name: string) => path.join(root, name);
  const view = () => new Disk().view();
  const saved = (name: string) => fs.readFileSync(at(name), 'utf8');
  const write = (files: Record<string, string | Buffer>) => {
    for (const [name, data] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(at(name)), { recursive: true });
      fs.writeFileSync(at(name), data);
    }
  };

  it('reads a byte order mark, UTF-16 and Latin-1 for what they are', () => {
    write({ bom: '\ufeffé', wide: Buffer.from('\ufeffé', 'utf16le'), latin: Buffer.from('é', 'latin1') });
    const { text, bom, bytes } = readInputFile(at('bom'));
    assert.deepEqual([text, bom, bytes], ['é', true, 5]);
    assert.equal(readInputFile(at('wide')).text, 'é');
    assert.equal(readInputFile(at('latin')).validUtf8, false);
  });

  it('refuses a missing file, a folder and a file past the limit', () => {
    write({ huge: '' });
    fs.truncateSync(at('huge'), LIMITS.fileBytes + 1);
    assert.throws(() => readInputFile(at('huge')), /huge: it is larger/);
    assert.throws(() => readInputFile(at('huge/below')), /no such file/);
    assert.throws(() => readInputFile(root), /is a folder/);
  });

  if (process.platform !== 'win32') {
    it('refuses a pipe without opening it', () => {
      execFileSync('mkfifo', [at('pipe')]);
      assert.throws(() => readInputFile(at('pipe')), /pipe, socket or device/);
    });

    it('keeps a private file private when it replaces an open one', () => {
      write({ cache: '' });
      fs.chmodSync(at('cache'), 0o644);
      writePrivateJson(at('cache'), {});
      assert.equal(fs.statSync(at('cache')).mode & 0o777, 0o600);
    });
  }

  it('sees a rewrite of the same size in the next view, and not in the same one', () => {
    const disk = new Disk();
    write({ a: 'one' });
    const first = disk.view();
    first.read(at('a'));
    write({ a: 'two' });
    assert.deepEqual(
      [first, disk.view()].map((tree) => readIfPossible(tree, at('a'))?.text),
      ['one', 'two'],
    );
  });

  it('tells an observer of missing paths and link targets', () => {
    write({ target: 'x' });
    fs.symlinkSync(at('target'), at('link'));
    const seen: string[] = [];
    const tree = new Disk().view((observed) => seen.push(observed));
    for (const name of ['missing', 'link']) tree.read(at(name));
    assert.deepEqual(seen, ['missing', 'link', 'target'].map(at));
  });

  it('overlays typing, through links too, and shows new files in new folders', () => {
    write({ target: '\ufeffold' });
    fs.symlinkSync(at('target'), at('link'));
    const tree = withOverlay(view(), { [at('target')]: 'typed', [at('new/deep/a.md')]: 'a' });
    const { text, bom } = readIfPossible(tree, at('link'))!;
    assert.deepEqual([text, bom], ['typed', true]);
    assert.deepEqual(walk(tree, root, () => true).files, ['link', 'new/deep/a.md', 'target'].map(at));
    assert.equal(saved('target'), '\ufeffold');
  });

  it('hides what a restricted tree leaves out', () => {
    write({ a: '', b: '' });
    const tree = restricted(view(), (candidate) => candidate !== at('b'));
    assert.deepEqual([tree.list(root), tree.read(at('b'))], [['a'], undefined]);
  });

  it('walks past link loops, dead links and node_modules', () => {
    write({ 'a/x.md': '', 'node_modules/y.md': '' });
    fs.symlinkSync(root, at('a/up'), 'dir');
    fs.symlinkSync(at('self'), at('self'));
    fs.symlinkSync(at('gone'), at('dead'));
    assert.deepEqual(
      walk(view(), root, () => true),
      { files: [at('a/x.md')], problem: undefined },
    );
  });

  it('says when folders go too deep, and keeps the rest', () => {
    write({ [`${'d/'.repeat(LIMITS.folderDepth + 1)}x`]: '', z: '' });
    const { files, problem } = walk(view(), root, () => true);
    assert.deepEqual(files, [at('z')]);
    assert.match(problem!, /folders deep/);
  });

  it('matches globs, and takes a name with brackets literally', () => {
    write({ 'docs/a.md': '', 'docs/.b/c.md': '', 'docs/d.txt': '', '[id].md': '' });
    const matches = (pattern: string) => glob(view(), root, pattern).files;
    assert.deepEqual(matches('./docs/*.md'), [at('docs/a.md')]);
    assert.deepEqual(matches('docs/**/*.md'), ['docs/.b/c.md', 'docs/a.md'].map(at));
    assert.deepEqual(matches('{docs/a,none}.md'), [at('docs/a.md')]);
    assert.deepEqual(matches('[id].md'), [at('[id].md')]);
  });

  it('finds the root of a git work tree by its .git file', () => {
    write({ '.git': 'gitdir: elsewhere', 'a/b': '' });
    assert.equal(findGitRoot(view(), at('a')), root);
  });

  it('writes through a link, and keeps the byte order mark and permissions', () => {
    write({ target: '\ufeffold' });
    fs.chmodSync(at('target'), 0o750);
    const { mode } = fs.statSync(at('target'));
    fs.symlinkSync(at('target'), at('link'));
    writeChanges([
      { path: at('link'), before: 'old', after: 'new' },
      { path: at('b/c'), after: 'c' },
    ]);
    assert.deepEqual([saved('target'), saved('b/c'), fs.statSync(at('target')).mode], ['\ufeffnew', 'c', mode]);
    assert.ok(fs.lstatSync(at('link')).isSymbolicLink());
  });

  for (const [cause, name, before, message] of [
    ['has changed', 'b', 'stale', /b: changed since/],
    ['has appeared', 'b', undefined, /b: changed since/],
    ['has gone', 'c', 'c', /c: changed since/],
    ['cannot be written', 'b/below', undefined, /below: cannot be written/],
  ] as const) {
    it(`writes nothing when one file ${cause}`, () => {
      write({ a: 'a', b: 'b' });
      const changes = [
        { path: at('a'), before: 'a', after: 'x' },
        { path: at('new'), after: 'x' },
        { path: at(name), before, after: 'x' },
      ];
      assert.throws(() => writeChanges(changes), message);
      assert.deepEqual([fs.readdirSync(root).sort(), saved('a'), saved('b')], [['a', 'b'], 'a', 'b']);
    });
  }
});

describe('paths on other systems', () => {
  it('compares Windows paths without case, and by whole names', () => {
    assert.ok(isInside('C:\\Work', 'c:\\work\\a', path.win32));
    assert.ok(!isInside('C:\\Work', 'C:\\Workshop', path.win32));
    assert.deepEqual(ancestors('C:\\a\\b', undefined, path.win32), ['C:\\a\\b', 'C:\\a', 'C:\\']);
    assert.deepEqual(ancestors('c:\\a\\b', 'C:\\a', path.win32), ['c:\\a\\b', 'c:\\a']);
    assert.equal(resolveWritten('~/a/b', 'D:\\w', 'C:\\me', path.win32), 'C:\\me\\a\\b');
  });

  it('puts the cache where each system expects it', () => {
    assert.equal(cacheFolder({ home: 'C:\\me', env: {}, platform: 'win32' }), 'C:\\me\\AppData\\Local\\context-rent');
    assert.equal(cacheFolder({ home: '/me', env: {}, platform: 'darwin' }), '/me/Library/Caches/context-rent');
    assert.equal(
      cacheFolder({ home: '/me', env: { XDG_CACHE_HOME: '' }, platform: 'linux' }),
      '/me/.cache/context-rent',
    );
  });

  it('drops the variables that lead back into a replaced home', () => {
    const linux = withHome(
      { home: '/me', env: { CODEX_HOME: '/me/c', XDG_CACHE_HOME: '/c', A: '1' }, platform: 'linux' },
      '/new',
      HOME_VARIABLES,
    );
    assert.deepEqual(linux.env, { A: '1', HOME: '/new' });
    const windows = withHome({ home: 'C:\\me', env: { APPDATA: 'c:\\me\\AppData' }, platform: 'win32' }, 'D:\\new');
    assert.deepEqual(windows.env, { HOME: 'D:\\new', USERPROFILE: 'D:\\new' });
  });
});
