import {
  actorOn,
  adminScopeOf,
  denyAdmin,
  denyBoard,
  denyCard,
  isTeammate,
  type Actor,
} from '../../src/protocol/actor.js';

const teammate: Actor = {
  id: 'a1',
  name: 'teammate',
  role: 'viewer',
  boardKey: null,
  cardId: null,
  roles: new Map([
    ['SHOP', 'admin'],
    ['DOCS', 'member'],
  ]),
};

test("an account has a viewer's power until it is narrowed to a board", () => {
  expect(isTeammate(teammate)).toBe(false);
  expect(['SHOP', 'DOCS', 'OTHER'].map((key) => actorOn(teammate, key).role)).toEqual(['admin', 'member', 'viewer']);
  expect(adminScopeOf(teammate)).toEqual(['SHOP']);
});

test('narrowing to one board gives nothing on another, or on the server', () => {
  for (const actor of [teammate, actorOn(teammate, 'SHOP'), actorOn(teammate, 'OTHER')]) {
    expect(denyAdmin(actor, 'SHOP')).toBeUndefined();
    expect(denyAdmin(actor, 'DOCS')?.message).toBe('Only an admin may do this, and your role is member.');
    expect(denyAdmin(actor, null)?.code).toBe('forbidden');
    expect(denyBoard(actor, 'OTHER')?.message).toMatch(/^You are not on the board OTHER/);
    expect(denyCard(actor, 'OTHER-1')?.code).toBe('forbidden');
  }
});
