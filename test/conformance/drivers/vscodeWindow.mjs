// Opens a folder in code-server, with headless Chromium as its window. It runs until its process namespace ends.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const [browser, ...command] = process.argv.slice(2);
const server = spawn(command[0], command.slice(1), { stdio: ['ignore', 'pipe', 'inherit'] });
server.on('exit', () => process.exit(1));
const opening = chromium
  .launch({ executablePath: browser, args: ['--disable-gpu', '--disable-background-networking'] })
  .then((launched) => launched.newPage({ viewport: { width: 900, height: 600 }, reducedMotion: 'reduce' }));
for await (const line of createInterface(server.stdout)) {
  console.log(line);
  const address = /listening on (http:\S+)/.exec(line)?.[1];
  if (!address) continue;
  const page = await opening;
  await page.goto(`${address}healthz`, { timeout: 0 });
  await page.evaluate(enableChat);
  await page.goto(`${address}?folder=${encodeURIComponent(process.cwd())}`, { timeout: 0 });
}

/** A new profile turns the bundled chat extension off once. This is the state after the user has turned it on again. */
function enableChat() {
  const request = globalThis.indexedDB.open('vscode-web-state-db-global');
  request.onupgradeneeded = () =>
    request.result.createObjectStore('ItemTable').put('true', 'builtinChatExtensionEnablementMigration');
  return new Promise((resolve) => (request.onsuccess = () => resolve(request.result.close())));
}
