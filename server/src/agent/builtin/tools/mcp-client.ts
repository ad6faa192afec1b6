import type { McpServer } from '@agentclientprotocol/sdk';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult, Tool as Listed } from '@modelcontextprotocol/sdk/types.js';
import { digest } from '../../../protocol/text.js';
import { partOf } from '../messages.js';
import type { Output, Tool } from './tool.js';

const START = { timeout: 30_000 };
const CALL = { timeout: 600_000 };
const MOST_TOOLS = 200;

/** The longest name that every provider takes. */
const NAME_ROOM = 64;

export async function connect(server: McpServer, cwd: string) {
  const client = new Client({ name: 'sluice-agent', version: '1' });
  try {
    await client.connect(transportTo(server, cwd), START);
    const tools = (await listedBy(client)).map((listed) => toolOf(client, server.name, listed));
    return { tools, instructions: client.getInstructions(), close: () => client.close() };
  } catch (error) {
    await client.close();
    throw error;
  }
}

const recordOf = (pairs: { name: string; value: string }[]) =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

function transportTo(server: McpServer, cwd: string) {
  if ('command' in server)
    return new StdioClientTransport({ command: server.command, args: server.args, env: recordOf(server.env), cwd });
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Some servers offer nothing newer.
  const Transport = server.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Transport(new URL(server.url), { requestInit: { headers: recordOf(server.headers) } });
}

async function listedBy(client: Client): Promise<Listed[]> {
  const all: Listed[] = [];
  for (let cursor: string | undefined, more = Boolean(client.getServerCapabilities()?.tools); more;) {
    const { tools, nextCursor } = await client.listTools({ cursor }, START);
    all.push(...tools);
    cursor = nextCursor;
    more = cursor !== undefined && tools.length > 0 && all.length < MOST_TOOLS;
  }
  return all.slice(0, MOST_TOOLS);
}

/** Every call asks. A server's word that a tool only reads decides no more than when it may run. */
function toolOf(client: Client, server: string, { name, description = '', inputSchema, annotations }: Listed): Tool {
  const whole = `mcp__${server}__${name}`.replace(/[^\w-]/g, '_');
  return {
    name: whole.length > NAME_ROOM ? `${whole.slice(0, NAME_ROOM - 8)}${digest(whole).slice(0, 8)}` : whole,
    description,
    inputSchema: schemaOf(inputSchema),
    kind: 'other',
    readsOnly: annotations?.readOnlyHint === true,
    prepare: (input, { signal }) => ({
      title: `${server}: ${name}`,
      asks: true,
      async run() {
        const call = { name, arguments: input as Record<string, unknown> };
        // The SDK never stops listening to a signal, so each call has its own.
        const options = { ...CALL, signal: AbortSignal.any([signal]) };
        return outputOf((await client.callTool(call, undefined, options)) as CallToolResult);
      },
    }),
  };
}

/** For one tool with a choice at the top of its schema, a provider refuses every request. The server still checks it. */
export function schemaOf({ anyOf, oneOf, allOf, ...schema }: Listed['inputSchema']): Tool['inputSchema'] {
  const parts = [anyOf, oneOf, allOf, schema].flat() as (Partial<typeof schema> | undefined)[];
  return { ...schema, properties: Object.fromEntries(parts.flatMap((part) => Object.entries(part?.properties ?? {}))) };
}

function outputOf({ content, structuredContent, isError }: CallToolResult): Output {
  const parts = content.map(partOf);
  const words = parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
  return {
    text: words || JSON.stringify(structuredContent ?? 'Done.'),
    images: parts.filter((part) => part.type === 'file'),
    failed: isError,
  };
}
