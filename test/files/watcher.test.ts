import assert from 'node:assert/strict';
import fs from 'node:fs';
import { mock } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Watcher } from '../../src/files/watcher';
import { Disk } from '../../src/files/disk';
import { Scratch } from '../support/workspace';

for (const platform of new Set([process.platform, 'win32'] as const))
  describe(`watching files as on ${platform}`, () => {
    let project: Scratch, watcher: Watcher, changes: number;
    const analyse = () =>
      watcher.track(async () => {
        const tree = new Disk().view(watcher.observe);
        for (const name of ['docs/deep/a.md', 'new/deep/b.md', '~/own.md']) tree.read(project.path(name));
        tree.list(project.path('skills'));
      });
    const noticed = async (change: () => unknown) => {
      const before = changes;
      change();
      while (changes === before) await sleep(20, undefined, { ref: false });
      await analyse();
    };
    beforeEach(async () => {
      project = new Scratch({ 'docs/deep/a.md': 'a', 'skills/one.md': '' });
      changes = 0;
      watcher = new Watcher(() => changes++, platform);
      mock.method(fs, 'watch');
      await analyse();
    });
    afterEach(() => {
      watcher.dispose();
      mock.restoreAll();
    });

    it('notices an edit, a deletion, a new entry in a listed folder and a file in the home', async () => {
      await noticed(() => project.write({ 'docs/deep/a.md': 'edited' }));
      await noticed(() => fs.rmSync(project.path('docs/deep/a.md')));
      await noticed(() => project.write({ 'skills/two.md': '' }));
      await noticed(() => project.write({ '~/own.md': 'mine' }));
      assert.ok(changes >= 4);
    });

    it('follows a file into folders that were missing, and notices a renamed parent', async () => {
      await noticed(() => project.write({ 'new/deep/b.md': 'b' }));
      await noticed(() => project.write({ 'new/deep/b.md': 'edited' }));
      await noticed(() => fs.renameSync(project.path('docs'), project.path('manual')));
      assert.ok(changes >= 3);
    });

    it('passes over files that the analysis did not look at, or no longer does', async () => {
      await watcher.track(async () => new Disk().view(watcher.observe).read(project.path('docs/b.md')));
      project.write({ 'docs/other.md': '', 'docs/deep/a.md': 'edited', 'skills/two.md': '' });
      await sleep(1200);
      assert.equal(changes, 0);
    });

    if (platform === 'win32') it('holds no folder open', () => assert.equal((fs.watch as any).mock.callCount(), 0));
  });
