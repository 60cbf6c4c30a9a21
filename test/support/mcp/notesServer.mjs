import { McpServer } from '@modelcontextprotocol/server';

export function createNotesServer() {
  const server = new McpServer({ name: 'notes', version: '1.0.0' }, { instructions: 'Keeps notes.' });
  server.registerTool('list_notes', { description: 'Lists the notes.' }, () => ({ content: [] }));
  server.registerPrompt('tidy', { description: 'Tidies the notes.' }, () => ({ messages: [] }));
  return server;
}
