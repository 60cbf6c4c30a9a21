const registered = (name: string, description: string, schema = '{}'): string =>
  `server.registerTool('${name}', { description: '${description}', inputSchema: ${schema} }, run);\n`;

/** A server with a file for each tool, of which one contradicts its schema. */
export const SPLIT_SERVER = {
  'package.json': { name: 'garden' },
  'src/sow.ts': registered('sow_seeds', 'Sows a row of seeds in a bed.'),
  'src/prune.ts': registered('prune_hedge', 'Cuts a hedge back to a height.'),
  'src/water.ts': `import { z } from 'zod';\n${registered(
    'water_lawn',
    'Runs the sprinkler on the lawn.',
    "{ minutes: z.number().default(5).describe('How long it runs. Defaults to 20.') }",
  )}`,
};
