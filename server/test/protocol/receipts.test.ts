import { generateKeyPairSync } from 'node:crypto';
import { commandsDigest, specOf } from '../../src/protocol/evidence.js';
import { discreet, publicAddressOf } from '../../src/protocol/receipts/discretion.js';
import { signEnvelope } from '../../src/protocol/receipts/envelope.js';
import { openReceipt, statementOf } from '../../src/protocol/receipts/statement.js';
import { witnessesOf } from '../../src/protocol/receipts/witnesses.js';
import { Refusal } from '../../src/protocol/refusal.js';
import { Mask } from '../../src/protocol/secrets.js';
import { PLAN, STORY } from '../support/sample.js';
import { actor, World } from './world.js';

const { privateKey, publicKey } = generateKeyPairSync('ed25519');
const statement = statementOf({ card: { id: 'T-1', title: '折扣 ???>>>' }, landing: { commit: 'c', tree: 't' } });
const saved = `${signEnvelope(statement, privateKey)}\n`;

test('a receipt with any one byte changed does not open', () => {
  expect(openReceipt(saved, publicKey)).toEqual(statement);
  const opened = [...saved].flatMap((was, at) => {
    // A neighbour in base64 may differ only in its spare bits. The others are what lenient readers pass over.
    const near = [1, 32].map((bit) => String.fromCharCode(was.charCodeAt(0) ^ bit));
    const others = [...near, ...' \t\r\n=-_\\'].filter((other) => other !== was);
    const changed = others.map((other) => saved.slice(0, at) + other + saved.slice(at + 1));
    return changed.filter((text) => !(openReceipt(text, publicKey) instanceof Refusal));
  });
  expect(opened).toEqual([]);
});

test("it opens in URL-safe base64 and beside another's signature, and not under another key or type", () => {
  const envelope = JSON.parse(saved);
  const [own] = envelope.signatures;
  const safe = (text) => Buffer.from(text, 'base64').toString('base64url');
  const open = (changes) => openReceipt(JSON.stringify({ ...envelope, ...changes }), publicKey);

  expect(open({ payload: safe(envelope.payload), signatures: [{ ...own, sig: safe(own.sig) }] })).toEqual(statement);
  expect(open({ signatures: [null, { keyid: 'other', sig: '' }, own] })).toEqual(statement);
  expect(openReceipt(`${saved} `, publicKey).message).toContain('white space');
  expect(open({ signatures: [] }).message).toContain('no signature by this key');
  expect(open({ payloadType: 'application/json' }).message).toContain('payload type');
  expect(openReceipt(saved, generateKeyPairSync('ed25519').publicKey).message).toContain('no signature by this key');
  const other = signEnvelope({ ...statement, predicateType: 'urn:other' }, privateKey);
  expect(openReceipt(other, publicKey).message).toContain('not an in-toto statement of the type');
});

test('only evidence of what landed is a witness, and no failure of those files is left out', () => {
  const { card } = new World({ fields: { story: STORY, plan: PLAN } });
  const about = { commit: 'c2', tree: 't2', baseTree: 'b', policy: 'p', spec: specOf(card.sections), at: 1 };
  const record = (kind, outcome, more) => ({
    ...{ kind, outcome, ...about, by: actor('someone', 'agent') },
    ...{ waived: [], commands: commandsDigest(card.sections), ...more },
  });
  const old = { commit: 'c1', tree: 't1' };
  const told = [
    record('fitness', 'fail'),
    record('fitness', 'pass'),
    record('fitness', 'pass', { tree: 'm2', forLanding: true }),
  ];
  const stale = [
    ...['fitness', 'criteria'].map((kind) => record(kind, 'pass', old)),
    ...['review', 'approval'].map((kind) => record(kind, 'approved', old)),
    record('approval', 'approved', { spec: 'another story' }),
    record('fitness', 'pass', { policy: 'earlier rules' }),
    record('criteria', 'pass', { commands: 'other commands' }),
    record('fitness', 'pass', { tree: 'm1', forLanding: true }),
  ];
  const witnesses = (...evidence) => witnessesOf(card, evidence, { commit: 'c2', tree: 't2', landedTree: 'm2' });

  expect(witnesses(...stale, ...told)).toEqual({
    checks: told.map((one, index) => ({ record: one, flaky: index === 1 })),
    otherVerdicts: [],
    superseded: stale.length,
  });
  expect(witnesses(record('review', 'rejected'), record('review', 'approved')).review.outcome).toBe('rejected');

  const [rejected, overruling] = [
    record('review', 'rejected'),
    record('review', 'approved', { by: actor('lead', 'admin') }),
  ];
  expect(witnesses(rejected, overruling)).toMatchObject({
    review: overruling,
    otherVerdicts: [rejected],
    superseded: 0,
  });
});

test.each([
  ['https://lead:token@forge.example/team/shop.git?private_token=x', 'https://forge.example/team/shop.git'],
  ['ssh://git@forge.example:2222/team/shop.git', 'ssh://forge.example:2222/team/shop.git'],
  ['git@forge.example:team/shop.git', 'forge.example:team/shop.git'],
  ['/home/lead/a:b', null],
  ['file:///srv/shop.git', null],
])('a receipt gives the repository %s as %s', (repo, address) => {
  expect(publicAddressOf(repo)).toBe(address);
});

test('a receipt holds no secret and no local folder', () => {
  const command = 'cd /data/sluice/x && curl https://a:b@host/data/sluice -H hunter2hunter2';
  const told = discreet({ story: { state: command }, command }, new Mask(['hunter2hunter2']), [
    '/data/sluice',
    '',
    '/',
  ]);
  const clean = 'cd [local]/x && curl https://host/data/sluice -H [secret]';
  expect(told).toEqual({ story: { state: clean }, command: clean });
});
