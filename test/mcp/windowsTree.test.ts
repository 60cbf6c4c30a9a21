import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { WindowsTree } from '../../src/mcp/windowsTree';

const TASKKILL = 'D:\\Win\\System32\\taskkill.exe /T /F';

async function stepsOfEnding({ hasExited = false, orphans = '' }) {
  const steps: string[] = [];
  const child: any = Object.assign(new EventEmitter(), { pid: 40, kill: () => steps.push('kill') });
  const tree = new WindowsTree(child, 1000, { SYSTEMROOT: 'D:\\Win' }, async (program, args) => {
    steps.push([program, ...args].join(' '));
    return orphans;
  });
  if (hasExited) child.emit('exit');
  await tree.end(() => steps.push('close input'));
  return steps;
}

describe('ending a process tree as on Windows', () => {
  it('ends the tree while its root still lives', async () => {
    assert.deepEqual(await stepsOfEnding({}), [`${TASKKILL} /PID 40`, 'kill', 'close input']);
  });

  it('ends the orphans of a server that has exited, and not its id, which may be in use again', async () => {
    const [query, kill] = await stepsOfEnding({ hasExited: true, orphans: '44\r\n48\r\n' });
    assert.match(query!, /powershell\.exe .*ParentProcessId=40.*-ge 1000/);
    assert.equal(kill, `${TASKKILL} /PID 44 /PID 48`);
  });

  it('ends nothing else when there is no orphan', async () => {
    assert.doesNotMatch((await stepsOfEnding({ hasExited: true, orphans: 'Error 5\r\n' })).join(), /taskkill/);
  });
});
