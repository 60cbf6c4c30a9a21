// An extension that does what the user would: it starts the servers, opens the chat, picks the model and asks.
const { commands, lm } = require('vscode');
const { setTimeout: sleep } = require('node:timers/promises');

async function ask() {
  const modelSelector = { vendor: 'customendpoint' };
  while ((await lm.selectChatModels(modelSelector)).length === 0) await sleep(200);
  while (!lm.tools.some(({ name }) => name === 'run_in_terminal')) await sleep(200);
  await commands.executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true, autoTrustChanges: true });
  const query = process.env.CONTEXT_RENT_PROMPT;
  await commands.executeCommand('workbench.action.chat.open', { query, mode: 'agent', modelSelector });
}

exports.activate = () => void ask().catch(console.error);
