import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

/** Serves on loopback. `answer` gives `{status, headers, body}`, where a body that is not text or bytes is JSON. */
export async function listen(answer) {
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const url = new URL(incoming.url, `http://${headers.host}`);
    const chunks = [];
    incoming.on('data', (chunk) => chunks.push(chunk));
    await new Promise((resolve) => incoming.on('end', resolve));
    const {
      status = 200,
      headers: sent,
      body = '',
    } = await answer({ method, headers, url, body: Buffer.concat(chunks) });
    const isRaw = typeof body === 'string' || Buffer.isBuffer(body);
    response.writeHead(status, { 'content-type': isRaw ? 'text/plain' : 'application/json', ...lowerCased(sent) });
    response.end(isRaw ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

const lowerCased = (headers = {}) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

/** Finds the route, among keys such as `GET /issues/{number}`, and the values in its path. */
export function routeOf(routes, method, path) {
  for (const route of Object.keys(routes)) {
    const found = new RegExp(`^${route.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`).exec(`${method} ${path}`);
    if (!found) continue;
    const values = Object.entries(found.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]);
    return { route, params: Object.fromEntries(values) };
  }
  return null;
}

/** The page that `url` asks for, and the headers that lead on. */
export function pageOf(items, url, largest) {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 20), largest);
  const page = Number(url.searchParams.get('page') ?? 1);
  const last = Math.max(1, Math.ceil(items.length / size));
  const link = (rel, number) => {
    const other = new URL(url);
    other.searchParams.set('page', number);
    return `<${other}>; rel="${rel}"`;
  };
  const links = [link('first', 1), ...(page < last ? [link('next', page + 1)] : []), link('last', last)];
  return { items: items.slice((page - 1) * size, page * size), headers: { link: links.join(', ') } };
}

/** An ETag covers the body alone, and not the links to other pages. */
export function conditionally(request, answer) {
  if (request.method !== 'GET' || answer.status !== 200) return answer;
  const etag = `W/"${createHash('sha1').update(JSON.stringify(answer.body)).digest('hex')}"`;
  if (request.headers['if-none-match'] === etag) return { status: 304, headers: { ...answer.headers, etag } };
  return { ...answer, headers: { ...answer.headers, etag } };
}
