// Stands in for an agent's own interface. Each line that is typed, a tool and its arguments as JSON, is a real MCP call.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const { url, theme } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const { SLUICE_TOKEN, SHOP_KEY } = process.env;

async function ask(method, params) {
  const accept = 'application/json, text/event-stream';
  const headers = { accept, 'content-type': 'application/json', authorization: `Bearer ${SLUICE_TOKEN}` };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  return (await (await fetch(url, { method: 'POST', headers, body })).json()).result;
}

console.log(`theme ${theme}, signed in as ${readFileSync(join(process.argv[2], '../sign-in'))}`);
const tools = (await ask('tools/list')).tools.map(({ name }) => name);
console.log(`token ${SLUICE_TOKEN}\nsecret ${SHOP_KEY}\nargs ${process.argv.slice(3)}\ntools ${tools}.`);
for await (const line of createInterface(process.stdin)) {
  const [name, given] = JSON.parse(line);
  console.log((await ask('tools/call', { name, arguments: given })).content[0].text);
}
