import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { inRepositoryOf } from '../../src/protocol/commands/repository.command.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { takeBase } from '../../src/protocol/commands/wake.command.js';
import { nameOfSource, partsOf, REPOSITORY_NAME, repositoryKeyOf } from '../../src/protocol/repository.js';
import { PLAN, STORY } from '../support/sample.js';
import { actor, World } from './world.js';

const [person, outsider] = [actor('author', 'member'), actor('outsider', 'agent')];

function worldOfTwo(options) {
  const world = new World(options);
  world.board.repositoryNames = ['shop', 'api'];
  return world;
}

test.each([
  ['/home/me/Shop API/', 'shop-api'],
  ['/srv/shop/.git', 'shop'],
  ['git@example.com:team/api.git', 'api'],
  ['https://me:password@example.com/team/web.app.git', 'web.app'],
  ['/home/me/商店', 'repo'],
])('%s is named %s', (source, name) => {
  expect(nameOfSource(source)).toBe(name);
});

test('any source gives a name that is allowed, and that its key gives back', () => {
  const holds = (source) => {
    const parts = { boardKey: 'SHOP', repository: nameOfSource(source) };
    expect(parts.repository).toMatch(REPOSITORY_NAME);
    expect(partsOf(repositoryKeyOf(parts))).toEqual(parts);
  };
  fc.assert(fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.webUrl()), holds), { seed: 1 });
});

test('a name is read in any letter case, and the first is stored as none', () => {
  const world = worldOfTwo();
  world.edit(person, { repository: ' API ' });
  expect(world.card.repository).toBe('api');
  world.edit(person, { repository: 'Shop' });
  expect(world.card.repository).toBeUndefined();
});

test('an unknown name saves no part of the edit', () => {
  const world = worldOfTwo();
  const refusal = world.edit(person, { title: 'Another', repository: 'web' });
  expect(refusal.message).toBe('T has no repository "web". It has: shop, api.');
  expect(world.card.title).toBe('A card');
});

test("a change starts the lane's specialist again, and late news of the old worktree is not heard", () => {
  const world = worldOfTwo({ manual: false });
  world.submit(SYSTEM, advanceCard);
  world.submit(SYSTEM, takeBase('old base'));
  const before = world.card;

  world.edit(person, { repository: 'api' });
  world.submit(SYSTEM, inRepositoryOf(before, takeBase('newer old base')));
  expect([before.run.id, world.card.run.id]).toEqual(['T-1.1', 'T-1.2']);
  expect(world.card).toMatchObject({ repository: 'api', floor: null });
});

test.each([
  ['has a commit', (world) => world.commit('good'), /has begun in shop/],
  [
    'has been in Dev',
    (world) => ['todo', 'dev', 'backlog'].forEach((to) => world.submit(person, moveCard({ to, reason: 'Why.' }))),
    /has begun in shop/,
  ],
  ['has a branch that git cannot read', (world) => (world.git.isBroken = true), /fault of the machine/],
])('a card that %s stays, and may still name the one that it is in', (_, begin, message) => {
  const world = worldOfTwo({ fields: { story: STORY, plan: PLAN } });
  begin(world);
  expect(world.edit(person, { repository: 'api' }).message).toMatch(message);
  expect(world.edit(person, { repository: 'shop' })).toBeUndefined();
  expect(world.card.repository).toBeUndefined();
});

test("an agent that holds someone else's card cannot take it to a repository with weaker checks", () => {
  const world = worldOfTwo();
  world.submit(outsider, claimCard);
  expect(world.edit(outsider, { repository: 'api' }).code).toBe('forbidden');
  expect(world.card.repository).toBeUndefined();
});
