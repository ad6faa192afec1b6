import { SYSTEM } from '../../src/protocol/actor.js';
import { launchOf, readAgent } from '../../src/protocol/agent.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { lapseClaim } from '../../src/protocol/commands/claim.command.js';
import { stopCard } from '../../src/protocol/commands/steer.command.js';
import { claimForTerminal, releaseTerminal } from '../../src/protocol/commands/terminal-claim.command.js';
import { assignWorker, releaseCard } from '../../src/protocol/commands/worker.command.js';
import { inTerminal, whyLetGo } from '../../src/protocol/terminals/agent-terminal.js';
import { APPROVAL, PLAN, REJECTION, STORY } from '../support/sample.js';
import { actor, slotFor, World } from './world.js';

const person = actor('kim', 'member');
const open = (world) => world.submit(person, claimForTerminal('claude', 'hash'));
const close = (world, runId = world.card.run.id) => world.submit(SYSTEM, releaseTerminal(runId, 'finished'));

function queued() {
  const world = new World({ manual: false });
  world.submit(SYSTEM, advanceCard);
  return world;
}

test('no run starts beside it, however long it lives, and the lane goes on when it closes', () => {
  const world = queued();
  const waiting = world.card.run.id;
  open(world);
  const { run } = world.card;
  world.now += 24 * 3_600_000;
  for (const command of [slotFor(waiting), advanceCard, lapseClaim]) world.submit(SYSTEM, command);
  expect(world.card.run).toEqual(run);
  expect(run).toMatchObject({ state: 'running', agent: null, holder: { name: "kim's claude", role: 'agent' } });

  close(world);
  expect(world.card.run).toMatchObject({ state: 'queued', specialist: 'backlog-refiner' });
  close(world, run.id);
  expect(world.card.run.state).toBe('queued');
});

test('it takes no card from a live run, and leaves a stopped card stopped', () => {
  const world = queued();
  world.submit(SYSTEM, slotFor(world.card.run.id));
  expect(open(world).message).toBe('backlog-refiner holds the card. Stop it first, or open a shell.');
  world.submit(person, stopCard);
  expect(open(world)).toBeUndefined();
  close(world);
  expect(world.card).toMatchObject({ run: null, attention: { reason: 'stopped' } });
  expect(whyLetGo(world.card, 'backlog', world.board.workflow)).toBe('This agent no longer holds T-1. Stopped by kim.');
});

test('a stopped card also stays stopped if the worker of its terminal is gone', () => {
  const world = queued();
  world.submit(SYSTEM, assignWorker('w'));
  world.submit(person, stopCard);
  open(world);
  world.submit(SYSTEM, releaseCard({ card: world.card, name: 'w', how: 'gone' }));
  expect(world.card).toMatchObject({ run: null, worker: undefined, attention: { reason: 'stopped' } });
});

test('in Review it can reject, and cannot approve', () => {
  const world = new World({ fields: { story: STORY, plan: PLAN } });
  world.commit('good');
  world.card = { ...world.card, lane: 'review' };
  open(world);
  const agent = { ...world.card.run.holder, boardKey: 'T', cardId: 'T-1' };
  expect(world.edit(agent, { review: APPROVAL }).gate).toBe('review');
  expect(world.edit(agent, { review: REJECTION })).toBeUndefined();
});

test("a definition's placeholders are filled once, and the token goes only into variables", () => {
  const terminal = {
    args: ['--in={worktree}'],
    sandbox_args: ['--free'],
    variables: { FILE: '{settings}', KEY: '{token}' },
    settings: { servers: [{ url: '{url}', in: '{worktree}' }] },
  };
  const known = readAgent({ value: { id: 'a', command: 'a', args: ['acp'], model_args: ['-m={model}'], terminal } });
  const around = { card: { id: 'T-1', lane: 'dev' }, url: 'http://s/mcp', worktree: '/"$&{url}', settingsFile: '/s' };
  const { agent, settings } = inTerminal(known, { ...around, isSandboxed: true });
  expect(launchOf(agent, { model: 'big', token: 'secret' })).toEqual({
    command: 'a',
    args: ['--in=/"$&{url}', '--free', '-m=big'],
    env: { FILE: '/s', KEY: 'secret' },
  });
  expect(settings).toEqual({ servers: [{ url: around.url, in: around.worktree }] });

  const leaky = readAgent({ value: { id: 'a', command: 'a', terminal: { args: ['--token={token}'] } } });
  expect(leaky.message).toContain('may hold {token} only in `variables`');
});
