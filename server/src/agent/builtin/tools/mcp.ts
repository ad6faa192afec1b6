import { RequestError, type McpServer } from '@agentclientprotocol/sdk';
import { uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { messageOf } from '../../../protocol/text.js';
import { readSaved } from './paths.js';
import type { Tool } from './tool.js';

const PAIRS = z
  .record(z.string(), z.string())
  .default({})
  .transform((all) => Object.entries(all).map(([name, value]) => ({ name, value })));

/** The form that editors and other agents use. */
const SERVER_FILE = z.object({
  mcpServers: z.record(
    z.string(),
    z.union([
      z.object({ command: z.string(), args: z.array(z.string()).default([]), env: PAIRS }),
      z.object({ url: z.url(), type: z.enum(['http', 'sse']).default('http'), headers: PAIRS }),
    ]),
  ),
});

export interface Connected {
  tools: Tool[];
  instructions: string[];
  /** Of servers that could not be reached. The session goes on without them. */
  troubles: string[];
  close: () => Promise<unknown>;
}

export async function connectAll(given: McpServer[], file: string | undefined, cwd: string): Promise<Connected> {
  const servers = uniqBy([...given, ...(file ? await serversIn(file) : [])], ({ name }) => name);
  const troubles: string[] = [];
  const attempts = servers.map(async (server) => {
    const { connect } = await import('./mcp-client.js');
    return connect(server, cwd).catch((error: unknown) => {
      troubles.push(`The MCP server ${server.name} is not available: ${messageOf(error)}`);
    });
  });
  const reached = (await Promise.all(attempts)).filter((one) => one !== undefined);
  return {
    tools: uniqBy(
      reached.flatMap(({ tools }) => tools),
      ({ name }) => name,
    ),
    instructions: reached.flatMap(({ instructions }) => instructions ?? []),
    troubles,
    close: () => Promise.allSettled(reached.map(({ close }) => close())),
  };
}

async function serversIn(file: string): Promise<McpServer[]> {
  try {
    const { mcpServers } = SERVER_FILE.parse(JSON.parse(await readSaved(file)));
    return Object.entries(mcpServers).map(([name, server]) => ({ name, ...server }));
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw RequestError.invalidParams(undefined, `${file} does not list MCP servers: ${why}`);
  }
}
