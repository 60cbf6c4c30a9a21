import { parentPort, workerData } from 'node:worker_threads';
import { tsImport } from 'tsx/esm/api';

const { measureServer } = await tsImport('../../../src/mcp/measure.ts', import.meta.url);
parentPort.postMessage(await measureServer(workerData, { timeoutMs: 30000 }));
