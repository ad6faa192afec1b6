import { request as requestHttp, type IncomingMessage } from 'node:http';
import { request as requestHttps } from 'node:https';
import { text } from 'node:stream/consumers';

/** Not `fetch`, which takes longer to load than the rest of a command takes to run. */
export async function postJson(url: URL, token: string, value: unknown, signal?: AbortSignal) {
  const request = url.protocol === 'https:' ? requestHttps : requestHttp;
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${token.trim()}` };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: 'POST', headers, signal }, resolve).on('error', reject).end(JSON.stringify(value));
  });
  return { status: response.statusCode ?? 0, body: await text(response) };
}
