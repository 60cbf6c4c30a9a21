// The MCP server of a small lending library. Its definitions have the faults that docs/guide-server.md mends.
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const server = new McpServer({ name: 'library', version: '1.0.0' });
const noData = () => ({ isError: true, content: [{ type: 'text', text: 'This example library holds no data.' }] });

const language = z.enum([
  'ar', 'bg', 'ca', 'cs', 'cy', 'da', 'de', 'el', 'en', 'es', 'et', 'eu', 'fa', 'fi', 'fr', 'ga',
  'gl', 'he', 'hi', 'hr', 'hu', 'id', 'is', 'it', 'ja', 'ko', 'lt', 'lv', 'nl', 'no', 'pl', 'pt',
]).optional(); // prettier-ignore

const BRANCH = `The code of a branch. Every branch has a code of three capital letters, which is printed on the
back of its cards and on the spine of its books. The central library is CEN. If the member does not name a branch,
leave this out, and the branch at which the member first registered is used.`;
const branch = z.string().optional().describe(BRANCH);

server.registerTool(
  'search_books',
  {
    description: 'Searches the catalogue for books.',
    inputSchema: z.object({ query: z.string(), language, branch }),
  },
  noData,
);

server.registerTool(
  'find_books',
  {
    description: 'Finds books in the catalogue.',
    inputSchema: z.object({ author: z.string(), language, branch }),
  },
  noData,
);

server.registerTool(
  'reserve_book',
  {
    description: 'Reserves a book for a member. For a book that the member already has, use renew_loan instead.',
    inputSchema: z.object({ isbn: z.string(), member: z.string(), branch }),
  },
  noData,
);

server.registerTool(
  'renew_loan',
  {
    description: 'Extends a loan by three weeks. For a book that is not on loan yet, use reserve_book instead.',
    inputSchema: z.object({ loan: z.string(), branch }),
  },
  noData,
);

await server.connect(new StdioServerTransport());
