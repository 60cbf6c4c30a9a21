import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { hasConsent } from '../../../src/editor/servers/servers';
import { Settings } from '../../../src/editor/settings';
import { openSession } from '../../../src/features/session';
import { consentKey } from '../../../src/mcp/consent';
import storage from '../../fixtures/first-release/storage.json';
import { Scratch } from '../../support/workspace';

/** Where the workspace was when the values were stored. */
const OLD_FOLDER = '/projects/library';

const readOnly = (values: object) => ({ get: (key: string, fallback: unknown) => values[key] ?? fallback });

describe("the values that the first release left in VS Code's storage", () => {
  let project: Scratch;
  let context: any;

  before(() => {
    project = new Scratch();
    fs.cpSync(path.join(import.meta.dirname, '../../fixtures/first-release/project'), project.dir, { recursive: true });
    context = {
      globalState: readOnly(storage.globalState),
      workspaceState: readOnly(storage.workspaceState),
      globalStorageUri: vscode.Uri.file(project.path('~/User/globalStorage/context-rent')),
    };
  });

  it('still consent to a local and a remote server, with no new question', async () => {
    const { setup } = await openSession(project.host).analyse({ folder: project.dir });
    assert.equal(setup.servers.length, 2);
    for (const { definition } of setup.servers) {
      const { name, launch } = definition;
      const asItWas = 'cwd' in launch ? { ...launch, cwd: launch.cwd.replace(project.dir, OLD_FOLDER) } : launch;
      const key = consentKey({ ...definition, launch: asItWas });
      assert.ok(storage.globalState['consents.v1'].includes(key), name);
      assert.equal(await hasConsent({ context } as any, { name, key } as any), true);
    }
  });

  it('still pick the agent, its release, the model, the window and the starting folder', async () => {
    const request = await new Settings(context).requestFor(vscode.Uri.file(OLD_FOLDER));
    assert.deepEqual([request.clientVersion, request.start], ['0.177.3', `${OLD_FOLDER}/branch`]);
    const { summary } = await openSession(project.host).analyse({ ...request, folder: project.dir, start: undefined });
    assert.deepEqual([summary.client, summary.model, summary.window], ['codex', 'gpt-5', 123_000]);
  });
});
