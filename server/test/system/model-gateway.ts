import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/**
 * Stands in front of the mock model, for two jobs. It puts Codex's dialect of the Responses API into the plain one
 * that the mock speaks, and back. And it is the agents' HTTP proxy, which notes and refuses every other host.
 */
export class ModelGateway {
  readonly refusedHosts: string[] = [];
  private readonly server = createServer((request, response) => {
    this.forward(request, response).catch(() => response.destroy());
  });

  constructor(private readonly mock: string) {
    this.server.on('connect', ({ url }, socket) => {
      this.refusedHosts.push(url);
      socket.on('error', () => socket.destroy()).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
  }

  /** Returns its URL. */
  async start(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private async forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url = '' } = request;
    if (!url.startsWith('/')) {
      this.refusedHosts.push(url);
      response.writeHead(403).end();
      return;
    }
    const isCodex = url.endsWith('/responses');
    const asked = await text(request);
    const body = isCodex ? plainRequest(asked) : asked || undefined;
    const answer = await fetch(this.mock + url, { method, body, headers: { 'content-type': 'application/json' } });
    const headers = [...answer.headers].filter(([name]) => name === 'content-type' || name === 'retry-after');
    const said = await answer.text();
    response.writeHead(answer.status, Object.fromEntries(headers));
    response.end(isCodex ? said.replace(/^data: (\{.*)$/gm, (_, event) => `data: ${codexEvent(event)}`) : said);
  }
}

/** A tool in a namespace becomes `namespace.tool`. One that Codex defers is left out, as the model would not see it. */
function plainRequest(body: string): string {
  const { input, tools = [], ...rest } = JSON.parse(body);
  const shown = [...tools, ...input.flatMap((item) => (item.type === 'additional_tools' ? item.tools : []))]
    .flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, name: `${tool.name}.${inner.name}` })) ?? tool)
    .filter((tool) => tool.name && !tool.defer_loading)
    .map((tool) => ({ ...tool, type: 'function', name: tool.name.replace(/^functions\./, '') }));
  return JSON.stringify({ ...rest, tools: shown, input: input.map(plainItem) });
}

function plainItem(item) {
  if (item.type === 'custom_tool_call') return { ...item, type: 'function_call', arguments: '{}' };
  if (!item.type?.endsWith('call_output')) return item;
  const output = Array.isArray(item.output) ? item.output.map((part) => part.text).join('\n') : item.output;
  return { ...item, type: 'function_call_output', output };
}

function codexEvent(event: string): string {
  const inDialect = (_: string, item) => {
    if (item?.type !== 'function_call') return item;
    const [name, namespace] = item.name.split('.').reverse();
    if (name !== 'exec') return { ...item, name, namespace };
    return { ...item, type: 'custom_tool_call', input: JSON.parse(item.arguments || '{}').script ?? '' };
  };
  return JSON.stringify(JSON.parse(event, inDialect));
}
