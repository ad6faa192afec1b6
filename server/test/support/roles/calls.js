import { getNamedType, isLeafType, isRequiredArgument, isUnionType } from 'graphql';
import { CookieClient } from '../accounts.js';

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

/** Every field below a type, however deep, with pages of `first`. */
function everythingIn(type, first, above = []) {
  if (isLeafType(type)) return '';
  if (isUnionType(type)) {
    return `{ ${type
      .getTypes()
      .map((member) => `... on ${member} ${everythingIn(member, first, above)}`)
      .join(' ')} }`;
  }
  const fields = Object.values(type.getFields())
    .filter((field) => !above.includes(getNamedType(field.type)))
    .map(({ name, args, type: inner }) => {
      if (args.some(isRequiredArgument)) throw new Error(`Give ${type}.${name} its arguments here.`);
      const page = args.some((argument) => argument.name === 'first') ? `(first: ${first})` : '';
      const alias = type.name === 'Refusal' ? `refusal_${name}: ` : '';
      return `${alias}${name}${page} ${everythingIn(getNamedType(inner), first, [...above, type])}`;
    });
  return `{ ${fields.join(' ')} }`;
}

export async function callGraphql(client, kind, field, variables, first = 3) {
  const used = field.args.filter(({ name }) => name in variables);
  const list = (part) => (used.length > 0 ? `(${used.map(part).join()})` : '');
  const query = `${kind} ${list(({ name, type }) => `$${name}: ${type}`)} {
    answer: ${field.name}${list(({ name }) => `${name}: $${name}`)} ${everythingIn(getNamedType(field.type), first)} }`;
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
