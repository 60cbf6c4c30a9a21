// A real vscode.lm provider, which takes its replies from the test's loopback server and never heeds a cancellation.
const vscode = require('vscode');

const MODEL = {
  id: 'scripted',
  name: 'Scripted',
  family: 'scripted',
  version: '1',
  maxInputTokens: 100_000,
  maxOutputTokens: 8_000,
  capabilities: {},
};

exports.activate = () =>
  vscode.lm.registerLanguageModelChatProvider('loopback', {
    provideLanguageModelChatInformation: () => [MODEL],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, [message], _options, progress) {
      const content = message.content.map(({ value }) => value).join('');
      const response = await fetch(`${process.env.MODEL_PROVIDER_URL}/provider`, {
        method: 'POST',
        body: JSON.stringify({ messages: [{ role: 'user', content }] }),
      });
      if (!response.ok) throw vscode.LanguageModelError.Blocked(await response.text());
      const { text } = (await response.json()).content[0];
      for (const piece of [text.slice(0, 5), text.slice(5)]) progress.report(new vscode.LanguageModelTextPart(piece));
    },
  });
