import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getNamedType, isLeafType, isRequiredArgument, isUnionType } from 'graphql';
import { FORGE_WEBHOOKS } from '../../../src/api/http/forge-webhook.js';
import { CookieClient } from '../accounts.js';
import { ROOT } from '../scratch.js';

// One call through each interface. Each returns `{ refusal, text }`: the refusal's code if any, and all that was said.

const post = (client, path, body, more) =>
  fetch(`${client.url}${path}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...client.headers, ...more },
    body: JSON.stringify(body),
  });

/** A move is refused in a shape of its own, and its `transition` gate is the one that asks who is moving. */
const refusalOfMove = (move) =>
  move?.outcome === 'refused'
    ? move.unmet.some(({ gate }) => gate === 'transition')
      ? 'forbidden'
      : 'unmet'
    : undefined;

/** Every field below a type, however deep. */
function everythingIn(type, above = []) {
  if (isLeafType(type)) return '';
  if (isUnionType(type)) {
    return `{ ${type
      .getTypes()
      .map((member) => `... on ${member} ${everythingIn(member, above)}`)
      .join(' ')} }`;
  }
  const fields = Object.values(type.getFields())
    .filter((field) => !above.includes(getNamedType(field.type)))
    .map(({ name, args, type: inner }) => {
      if (args.some(isRequiredArgument)) throw new Error(`Give ${type}.${name} its arguments here.`);
      const page = args.some((argument) => argument.name === 'first') ? '(first: 3)' : '';
      const alias = type.name === 'Refusal' ? `refusal_${name}: ` : '';
      return `${alias}${name}${page} ${everythingIn(getNamedType(inner), [...above, type])}`;
    });
  return `{ ${fields.join(' ')} }`;
}

export async function callGraphql(client, kind, field, variables) {
  const used = field.args.filter(({ name }) => name in variables);
  const list = (part) => (used.length > 0 ? `(${used.map(part).join()})` : '');
  const query = `${kind} ${list(({ name, type }) => `$${name}: ${type}`)} {
    answer: ${field.name}${list(({ name }) => `${name}: $${name}`)} ${everythingIn(getNamedType(field.type))} }`;
  const { data, errors } = await (kind === 'subscription'
    ? firstMessage(client, query, variables)
    : post(client, '/graphql', { query, variables }).then((response) => response.json()));
  const refusal = errors
    ? (errors[0].extensions?.code ?? 'error')
    : (data.answer?.refusal_code ?? refusalOfMove(data.answer));
  return { refusal, text: JSON.stringify({ data, errors }) };
}

async function firstMessage(client, query, variables) {
  const messages = CookieClient.prototype.subscribe.call(client, query, variables);
  try {
    return (await messages.next()).value;
  } catch (error) {
    return { errors: error.code === 4403 ? [{ extensions: { code: 'unauthenticated' } }] : [error].flat() };
  } finally {
    await messages.return();
  }
}

export async function callMcp(client, method, params) {
  const request = { jsonrpc: '2.0', id: 1, method, params };
  const text = await (await post(client, '/mcp', request, { accept: 'application/json, text/event-stream' })).text();
  const { result, error, errors } = JSON.parse(text);
  const answer = result?.structuredContent;
  return { refusal: errors?.[0].extensions.code ?? error?.code ?? answer?.error?.code ?? refusalOfMove(answer), text };
}

export async function callRoute(client, route, { body, ...parts }) {
  const [method, pattern] = route.split(' ');
  const path = pattern.replace(/:(\w+)/g, (_, name) => parts[name]);
  const response = await (method === 'POST'
    ? post(client, path, body)
    : fetch(client.url + path, { headers: client.headers }));
  const text = await response.text();
  return { refusal: response.ok ? undefined : JSON.parse(text).errors[0].extensions.code, text };
}

/** Fastify lists its routes only to its own process, so these are read from the controllers. One route has none. */
export const declaredRoutes = () => [...routesOfControllers(), ...FORGE_WEBHOOKS.map((route) => `POST ${route}`)];

const routesOfControllers = () =>
  readdirSync(join(ROOT, 'server/src/api'), { recursive: true })
    .filter((name) => name.endsWith('.controller.ts'))
    .map((name) => readFileSync(join(ROOT, 'server/src/api', name), 'utf8'))
    .flatMap((source) => {
      const prefix = /@Controller\('(.+?)'\)/.exec(source)?.[1];
      return [...source.matchAll(/@(Get|Post|Put|Patch|Delete|All)\((?:'(.*?)')?/g)].map(
        ([, method, path]) => `${method.toUpperCase()} /${[prefix, path].filter(Boolean).join('/')}`,
      );
    });
