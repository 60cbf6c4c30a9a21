import { server, tool } from './workspace';

const GET = 'Get an order by its order number. Returns the order details.';
const FIND = 'Find an order by its order number or postcode. Returns the order details.';

export const ORDER_TOOLS = [
  tool('get_order', GET, ['order_number']),
  tool('find_order', FIND, ['order_number', 'postcode']),
];

export const TYPESCRIPT_SERVER = `import { McpServer } from '@modelcontextprotocol/server';
const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.registerTool('get_order', { description: '${GET}', inputSchema: { order_number: z.string() } }, handle);
server.registerTool('find_order', { description: \`${FIND}\`, inputSchema: { order_number: z.string(), postcode: z.string() } }, handle);
`;

export const PYTHON_SERVER = `from mcp.server.fastmcp import FastMCP
mcp = FastMCP("shop")

@mcp.tool()
def get_order(order_number: str) -> str:
    """${GET}"""

@mcp.tool()
def find_order(order_number: str, postcode: str) -> str:
    """${FIND}"""
`;

/** Two servers that overlap on two tools. */
export function twoServers() {
  const refund = (name: string) => tool(name, 'Refund an order to the original payment method.', ['order_number']);
  return {
    '.mcp.json': { mcpServers: { first: server('first.json'), second: server('second.json') } },
    'first.json': [ORDER_TOOLS[0], refund('refund_order')],
    'second.json': [ORDER_TOOLS[1], refund('issue_refund')],
  };
}
