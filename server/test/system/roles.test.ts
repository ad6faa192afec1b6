import { buildSchema } from 'graphql';
import { TOOLS_OF_RUNS } from '../../src/api/mcp/run-tools.js';
import { ACCOUNTS, ADMINS, EVERYONE, STRANGERS } from '../support/roles/callers.js';
import { callGraphql, callMcp, callRoute } from '../support/roles/calls.js';
import { declaredRoutes, OPEN_ROUTES, ROUTES } from '../support/roles/routes.js';
import { FOR_ADMINS, FOR_NOBODY, FOR_THE_BOARD, Stage } from '../support/roles/stage.js';
import { OPERATIONS, TOOLS } from '../support/roles/table.js';
import { printedSchema } from '../support/schema.js';

const stage = new Stage();
let schema;
beforeAll(async () => {
  await stage.set();
  schema = buildSchema(await printedSchema(stage.sluice));
});
afterAll(() => stage.remove());

const fieldsOf = (kind) => schema.getRootType(kind).getFields();

const rowsOf = (kind, table, call, takesCookie = () => true) =>
  Object.entries(table).map(([name, [who, argumentsFor, options]]) => {
    const isUnknown = (caller) => caller === 'nobody' || (ACCOUNTS.includes(caller) && !takesCookie(name));
    const allowed = who.filter((caller) => !isUnknown(caller));
    // The run is asked about its own card, where only its role can refuse it.
    const ask = (caller, args) =>
      call(stage.callers[caller], name, caller === 'run' && args.cardId ? { ...args, cardId: stage.cardId } : args);
    return { title: `${kind} ${name}`, allowed, isUnknown, argumentsFor, ask, ...options };
  });

const ROWS = [
  ...Object.entries(OPERATIONS).flatMap(([kind, table]) =>
    rowsOf(kind, table, (client, name, args) => callGraphql(client, kind, fieldsOf(kind)[name], args)),
  ),
  ...rowsOf(
    'tool',
    TOOLS,
    (client, name, args) => callMcp(client, 'tools/call', { name, arguments: args }),
    () => false,
  ),
  ...rowsOf('route', ROUTES, callRoute, (route) => route.includes('/artifacts/')),
];

/** The marked words in an answer that this caller must not be told. */
function leaksIn(text, caller, wasRefused) {
  const isStranger = STRANGERS.includes(caller);
  const hidden = [
    FOR_NOBODY,
    (wasRefused || !ADMINS.includes(caller)) && FOR_ADMINS,
    (wasRefused || isStranger) && FOR_THE_BOARD,
    // A refusal may repeat the key that it was given. A random id may begin like the key, so its end is matched too.
    ...['"', '-'].map((end) => !wasRefused && isStranger && `"${stage.key}${end}`),
  ];
  return hidden.filter((word) => word && text.toLowerCase().includes(word.toLowerCase()));
}

test('every operation, tool and route has a row in support/roles', async () => {
  const { tools } = JSON.parse((await callMcp(stage.sluice.owner, 'tools/list')).text).result;

  for (const [kind, table] of Object.entries(OPERATIONS)) {
    expect(Object.keys(table).sort()).toEqual(Object.keys(fieldsOf(kind)).sort());
  }
  expect(Object.keys(TOOLS).sort()).toEqual([...tools.map(({ name }) => name), ...Object.keys(TOOLS_OF_RUNS)].sort());
  expect([...Object.keys(ROUTES), ...OPEN_ROUTES].sort()).toEqual(declaredRoutes().sort());
  expect(Object.keys(stage.callers).sort()).toEqual(EVERYONE.toSorted());
});

// These go first, while nothing that was allowed is still changing things in the background.
test.each(ROWS)('$title refuses all others, tells them nothing, and changes nothing', async (row) => {
  const args = await row.argumentsFor(stage);
  const before = await stage.snapshot();

  const wrongs = EVERYONE.filter((caller) => !row.allowed.includes(caller)).map(async (caller) => {
    const { refusal, text } = await row.ask(caller, args);
    const reasons = row.isUnknown(caller) ? ['unauthenticated'] : ['forbidden', row.hides ? 'not_found' : 'forbidden'];
    const leaks = leaksIn(text, caller, true);
    return reasons.includes(refusal) && leaks.length === 0 ? [] : `${caller} [${leaks}]: ${text.slice(0, 300)}`;
  });

  const outcome = { wrongs: (await Promise.all(wrongs)).flat(), data: await stage.snapshot() };
  await row.afterwards?.(stage);
  expect(outcome).toEqual({ wrongs: [], data: before });
});

test.each(ROWS)('$title works for those it is for, and shows each only their own', async (row) => {
  const wrongs = [];
  for (const caller of row.allowed) {
    const { refusal, text } = await row.ask(caller, await row.argumentsFor(stage, caller));
    const leaks = leaksIn(text, caller, false);
    if (refusal !== row.answers || leaks.length > 0) wrongs.push(`${caller} [${leaks}]: ${text.slice(0, 300)}`);
  }
  await row.afterwards?.(stage);
  expect(wrongs).toEqual([]);
});

test('none of it was a fault of the server', () => {
  expect(stage.sluice.errors).toBe('');
});
