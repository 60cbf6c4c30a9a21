import { parentPort, workerData } from 'node:worker_threads';
import type { ThreadData } from './channel';
import { serveBackground } from './background';
import { serveFigure } from './figure';

if (!parentPort) throw new Error('This module runs as a worker of the extension.');
const data = workerData as ThreadData;
(data.isBackground ? serveBackground : serveFigure)(parentPort, data);
