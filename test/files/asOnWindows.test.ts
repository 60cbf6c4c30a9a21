import assert from 'node:assert/strict';
import fs from 'node:fs';
import { win32 } from 'node:path';
import { mock } from 'node:test';
import { copyOf, variableOf } from '../../src/files/environment';
import { comparable, realPathOnDrive } from '../../src/files/paths';
import { writeChanges } from '../../src/files/write';
import { Scratch } from '../support/workspace';

describe('names as on Windows', () => {
  const behindDrives = (path: string) =>
    path
      .replace(/^M:\\out/i, 'D:\\elsewhere')
      .replace(/^M:/i, '\\\\files\\team')
      .replace(/^S:\\/i, 'C:\\work\\')
      .replace(/^c:/, 'C:')
      .replace('alias', 'shop');

  for (const [what, written, real] of [
    ['a mapped drive', 'm:\\shop\\AGENTS.md', 'M:\\shop\\AGENTS.md'],
    ['its root', 'm:\\', 'M:\\'],
    ['a link within it', 'M:\\alias', 'M:\\shop'],
    ['a link out of it', 'M:\\out\\a', 'D:\\elsewhere\\a'],
    ['a substituted drive', 's:\\shop', 'S:\\shop'],
    ['a plain drive', 'c:\\alias', 'C:\\shop'],
    ['a share', '\\\\files\\team\\alias', '\\\\files\\team\\shop'],
  ] as const)
    it(`resolves ${what}`, () => assert.equal(realPathOnDrive(written, behindDrives, win32), real));

  it('takes every spelling of a folder for the same', () => {
    for (const spelling of ['c:/work/Shop/', '\\\\?\\C:\\Work\\shop'])
      assert.equal(comparable(spelling, win32), comparable('C:\\Work\\Shop', win32));
    assert.equal(comparable('\\\\?\\UNC\\files\\team\\a', win32), comparable('//files/team/a', win32));
  });

  it('finds a variable in any case, also in a copy of a copy, and only there', () => {
    const env = structuredClone(copyOf({ Path: 'inherited' }, 'win32'));
    assert.deepEqual([env.PATH, variableOf(env, 'path', 'win32')], ['inherited', 'inherited']);
    assert.equal(variableOf({ ...env, Path: 'configured' }, 'PATH', 'win32'), 'configured');
    assert.equal(variableOf(copyOf({ Path: 'inherited' }, 'linux'), 'PATH', 'linux'), undefined);
  });
});

describe('writing while another program holds a file, as on Windows', () => {
  const { platform } = process;
  let project: Scratch;
  beforeEach(() => {
    project = new Scratch({ a: '\ufeffone\r\n', b: 'two\r\n' });
    Object.defineProperty(process, 'platform', { value: 'win32' });
    mock.method(Atomics, 'wait', () => 'timed-out');
  });
  afterEach(() => {
    Object.defineProperty(process, 'platform', { value: platform });
    mock.restoreAll();
  });

  const refuse = (method: 'renameSync' | 'rmSync', code: string, when: (...paths: string[]) => boolean) => {
    const real = fs[method] as any;
    mock.method(fs, method, (...args: string[]) => {
      if (when(...args)) throw Object.assign(new Error(code), { code });
      return real(...args);
    });
  };
  const apply = () =>
    writeChanges([
      { path: project.path('docs/new/c'), after: 'one\r\n' },
      { path: project.path('a'), before: 'one\r\n', after: '' },
      { path: project.path('b'), before: 'two\r\n', after: 'three\r\n' },
    ]);
  const state = () => [fs.readdirSync(project.dir).sort(), project.read('a'), project.read('b')];

  for (const code of ['EPERM', 'EBUSY', 'EACCES'])
    it(`tries a rename and a delete again after ${code}`, () => {
      let [renames, deletes] = [0, 0];
      refuse('renameSync', code, () => ++renames % 3 !== 0);
      refuse('rmSync', code, () => ++deletes < 3);
      apply();
      assert.deepEqual(state(), [['a', 'b', 'docs'], '\ufeff', 'three\r\n']);
    });

  it('takes back the whole edit when one file stays held', () => {
    refuse('renameSync', 'EPERM', (_, to) => to === project.path('b'));
    assert.throws(apply, /b: cannot be written: EPERM; nothing was changed/);
    assert.deepEqual(state(), [['a', 'b'], '\ufeffone\r\n', 'two\r\n']);
  });

  it('keeps what the other program wrote meanwhile', () => {
    refuse('renameSync', 'EBUSY', (_, to) => {
      if (to !== project.path('b')) return false;
      fs.utimesSync(project.write({ b: 'theirs' }).path('b'), 1, 1);
      return true;
    });
    assert.throws(apply, /changed since the edit was planned; nothing was changed/);
    assert.deepEqual(state(), [['a', 'b'], '\ufeffone\r\n', 'theirs']);
  });

  it('keeps moved text in its destination when its source cannot be restored', () => {
    let renames = 0;
    refuse('renameSync', 'EPERM', () => ++renames > 2);
    assert.throws(apply, /some files keep the edit/);
    assert.equal(project.read('docs/new/c'), 'one\r\n');
  });
});
