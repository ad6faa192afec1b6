import { must, TestBoard } from '../support/board.js';
import { Team } from '../support/team.js';

let team, one, two;
beforeAll(async () => {
  team = await Team.start();
  [one, two] = team.servers;
});
afterAll(() => team.remove());

const ask = (server, operation, variables) => must(server.owner.request(operation, variables));

test('what one server changes of a board and its secrets, the other has by the next request', async () => {
  const { key } = await TestBoard.create(team);
  const configure = (server, settings) =>
    ask(
      server,
      `mutation ($settings: JSON) { configureBoard(key: "${key}", settings: $settings) { ... on Refusal { code message } } }`,
      {
        settings,
      },
    );
  const read = (server) => ask(server, `{ board(key: "${key}") { paused settings } }`);
  const secrets = (server) => ask(server, `{ secrets(boardId: "${key}") { name } }`);
  await Promise.all([one, two].flatMap((server) => [read(server), secrets(server)]));

  await ask(one, `mutation { pauseBoard(key: "${key}") { ... on Refusal { code message } } }`);
  expect(await read(two)).toMatchObject({ paused: true });

  await Promise.all([configure(one, { delivery: { by: 'push' } }), configure(two, { supervision: { retries: 1 } })]);
  for (const server of [one, two])
    expect((await read(server)).settings).toMatchObject({ delivery: { by: 'push' }, supervision: { retries: 1 } });

  await ask(
    two,
    `mutation { setSecret(boardId: "${key}", name: "SHOP_KEY", value: "hunter2-hunter2") { ... on Refusal { code message } } }`,
  );
  expect(await secrets(one)).toEqual([{ name: 'SHOP_KEY' }]);
});
