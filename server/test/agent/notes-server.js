// An MCP server whose `meet` answers only once two calls are open at the same time, and the later of them first.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'notes', version: '1' });
const saying = (text) => ({ content: [{ type: 'text', text }] });
let release;

server.registerTool(
  'meet',
  { inputSchema: { as: z.string() }, annotations: { readOnlyHint: true } },
  async ({ as }) => {
    if (release) setImmediate(release);
    else await new Promise((resolve) => (release = resolve));
    return saying(as);
  },
);
server.registerTool('snap', {}, () => ({ content: [{ type: 'image', data: 'c25hcA==', mimeType: 'image/png' }] }));

await server.connect(new StdioServerTransport());
