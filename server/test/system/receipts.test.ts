import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { land } from '../support/delivery.js';
import { createRepository, fitnessFile, git, SHOP, UNIT_TESTS } from '../support/repository.js';
import { APPROVAL, PLAN, STORY } from '../support/sample.js';
import { scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

const SECRET = 'the-value-of-a-secret';

let sluice, board, card, base, landed, receipt, statement;

function save(name, content) {
  writeFileSync(join(sluice.folder, name), content);
  return name;
}
const verify = (content, { repo = board.repo, key = 'key.pem' } = {}) =>
  sluice.cli('verify', save('receipt.json', content), '--repo', repo, '--key', key, '--json');
const causeOf = async (...args) => {
  const { code, json } = await verify(...args);
  return `${code} ${json.error?.message}`;
};
const openssl = (...args) => execFileSync('openssl', args, { cwd: sluice.folder });
const signedBytes = (payload) => `DSSEv1 28 application/vnd.in-toto+json ${Buffer.byteLength(payload)} ${payload}`;
const stored = async () => (await sluice.sql('SELECT envelope FROM "Receipt"')).map(({ envelope }) => `${envelope}\n`);

/** What the server's key would sign if the facts were otherwise, made with openssl alone. */
function signedByOpenssl(change) {
  const changed = structuredClone(statement);
  change(changed);
  const payload = JSON.stringify(changed);
  const key = join(sluice.home, 'receipt.key');
  const sig = openssl('pkeyutl', '-sign', '-rawin', '-inkey', key, '-in', save('signed', signedBytes(payload)));
  const envelope = JSON.parse(receipt);
  const signatures = [{ ...envelope.signatures[0], sig: sig.toString('base64') }];
  return JSON.stringify({ ...envelope, payload: Buffer.from(payload).toString('base64'), signatures });
}

/** A card whose check was flaky, and that was waived, approved and seen by CI. */
beforeAll(async () => {
  sluice = await Sluice.start();
  const mark = join(sluice.shared, 'has-failed');
  const flaky = `test ! -f src/discount.js || test -f ${mark} || { touch ${mark}; false; } # ${SECRET} ${sluice.home}`;
  const metrics = [UNIT_TESTS, { name: 'flaky', command: flaky, hard_gate: true }];
  board = await TestBoard.create(sluice, { files: { ...SHOP, 'fitness/tests.md': fitnessFile(...metrics) } });
  base = git(board.repo, 'rev-parse', 'main');
  const asOwner = (mutation) =>
    must(sluice.owner.request(`mutation { ${mutation} { ... on Refusal { code message } } }`));
  await asOwner(`setSecret(boardId: "${board.key}", name: "TOKEN", value: "${SECRET}")`);

  card = await board.cardBuilt();
  await board.builder.move(card.id, 'review');
  await must(board.builder.move(card.id, 'review'));
  await must(board.reviewer.claim(card.id));
  await must(board.reviewer.update(card.id, { review: APPROVAL }));
  await asOwner(`waive(cardId: "${card.id}", name: "scope", reason: "Agreed with the lead.")`);
  await asOwner(`approveCard(cardId: "${card.id}")`);
  await must(board.reviewer.move(card.id, 'done'));
  await asOwner(`revokeWaiver(cardId: "${card.id}", name: "scope")`);
  await asOwner(`waive(cardId: "${card.id}", name: "scope", reason: "For another reason.")`);

  const dimensions = [
    { name: 'e2e', weight: 1, results: [{ name: 'e2e', state: 'pass', hard_gate: true, output: '' }] },
  ];
  const report = { final_score: 100, hard_gate_blocked: false, score_blocked: false, dimensions };
  await fetch(`${sluice.url}/api/boards/${board.key}/fitness`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${await sluice.token('ci')}` },
    body: JSON.stringify({ commit: card.commit, report }),
  });
});
afterAll(() => sluice.remove());

test('a card gets one receipt once it has landed, though the server dies before it can sign', async () => {
  expect((await sluice.cli('card', 'receipt', card.id)).stderr).toContain('has not landed');
  save('key.pem', (await sluice.cli('key')).stdout);
  const keyFile = join(sluice.home, 'receipt.key');
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);

  renameSync(keyFile, `${keyFile}.kept`);
  writeFileSync(keyFile, 'damaged');
  landed = (await land(board, card.id)).landing;
  expect((await sluice.cli('card', 'receipt', card.id)).stderr).toContain('receipt.key in the data folder must be');
  await sluice.stop('SIGKILL');
  renameSync(`${keyFile}.kept`, keyFile);
  await sluice.up();

  // Nobody has asked for it yet.
  while ((await stored()).length === 0) await fetch(`${sluice.url}/healthz`);
  receipt = (await sluice.cli('card', 'receipt', card.id)).stdout;
  statement = JSON.parse(Buffer.from(JSON.parse(receipt).payload, 'base64'));
  await must(sluice.owner.update(card.id, { title: 'Renamed since' }));
  expect((await sluice.cli('card', 'receipt', card.id, '--json')).stdout).toBe(receipt);
  expect(await stored()).toEqual([receipt]);
  await expect(sluice.sql(`UPDATE "Receipt" SET envelope = ''`)).rejects.toThrow('append-only');
});

test('it tells every check, and who reviewed, approved, waived and landed', () => {
  const { predicate, ...frame } = statement;
  const tree = git(board.repo, 'rev-parse', 'main^{tree}');
  expect(frame).toEqual({
    _type: 'https://in-toto.io/Statement/v1',
    predicateType: 'urn:sluice:receipt:v1',
    subject: [{ name: card.id, digest: { gitCommit: landed.commit, gitTree: tree } }],
  });
  expect(predicate).toMatchObject({
    repository: { url: null, branch: 'main' },
    story: STORY,
    storyDigest: createHash('sha256').update(JSON.stringify(predicate.story)).digest('hex'),
    policy: { digest: predicate.checks[0].policy, base },
    change: { commit: card.commit, tree },
    ci: { outcome: 'passed', reports: [{ by: 'ci', metrics: [{ name: 'e2e', state: 'pass' }] }] },
    reviewer: { name: 'reviewer', role: 'agent', outcome: 'approved', commit: card.commit },
    approver: { name: 'owner', commit: card.commit },
    waivers: [
      { kind: 'gate', name: 'scope', reason: 'Agreed with the lead.', by: 'owner', revoked: true },
      { name: 'scope', reason: 'For another reason.', revoked: false },
    ],
    landing: { commit: landed.commit, parent: base, method: 'merge', by: 'member' },
    unproven: null,
  });
  expect(predicate.checks.map(({ gate, of, outcome, flaky }) => [gate, of, outcome, flaky].join(' '))).toEqual([
    'fitness commit fail false',
    'criteria commit pass false',
    'fitness commit pass true',
    'fitness combination pass true',
    'criteria combination pass false',
  ]);
  expect(predicate.checks[0].metrics).toMatchObject([
    { name: 'unit_tests', state: 'pass', command: UNIT_TESTS.command },
    { name: 'flaky', state: 'fail', command: expect.stringMatching(/# \[secret\] \[local\]$/) },
  ]);
  const { criterion, command } = PLAN.verify[0];
  expect(predicate.checks[1].verify).toEqual([{ criterion, command, withChange: 'ok', withoutChange: 'failed' }]);
  expect(predicate.checks[4].verify).toEqual([{ ...predicate.checks[1].verify[0], reused: true }]);
});

test('openssl verifies it', () => {
  const { payload, signatures } = JSON.parse(receipt);
  save('signed', signedBytes(Buffer.from(payload, 'base64').toString()));
  save('signature', Buffer.from(signatures[0].sig, 'base64'));
  const said = openssl(...'pkeyutl -verify -rawin -pubin -inkey key.pem -in signed -sigfile signature'.split(' '));
  expect(said.toString()).toContain('Signature Verified Successfully');
  const der = openssl(...'pkey -pubin -in key.pem -outform DER'.split(' '));
  expect(signatures[0].keyid).toBe(createHash('sha256').update(der).digest('hex'));
});

test('the key that signed it is still told after the key is replaced', async () => {
  const keyFile = join(sluice.home, 'receipt.key');
  const pem = readFileSync(join(sluice.folder, 'key.pem'), 'utf8');
  renameSync(keyFile, `${keyFile}.kept`);
  expect((await sluice.cli('key', '--card', card.id)).stdout).toBe(pem);
  save('new.pem', (await sluice.cli('key')).stdout);
  renameSync(`${keyFile}.kept`, keyFile);
  expect(await causeOf(receipt, { key: 'new.pem' })).toMatch(/^1 .*no signature by this key/);
});

test('with no server, it verifies however it was saved', async () => {
  await sluice.stop();
  const indented = `${JSON.stringify(JSON.parse(receipt), null, 2)}\n`;
  for (const content of [`\uFEFF${indented.replaceAll('\n', '\r\n')}`, Buffer.from(`\uFEFF${receipt}`, 'utf16le')]) {
    const { code, json } = await verify(content);
    expect({ code, ...json }).toMatchObject({ code: 0, verified: true, commit: landed.commit, onBase: true });
  }
  const { stdout } = await sluice.cli('verify', '-', '--repo', board.repo, '--key', 'key.pem', { input: receipt });
  expect(stdout).toMatch(/^Verified: .*main holds the commit.*fitness flaky, criteria pass.*scope \(owner, revoked\)/s);
});

test('each mismatch fails with its cause, and so does a landing that was not proven', async () => {
  const changed = receipt.replace('"payload":"e', '"payload":"f');
  const otherTree = signedByOpenssl(({ subject }) => (subject[0].digest.gitTree = base));
  const otherParent = signedByOpenssl(({ predicate }) => (predicate.landing.parent = card.commit));
  const unproven = signedByOpenssl(({ predicate }) => (predicate.unproven = 'It was merged by hand.'));
  const repo = createRepository(scratchFolder(sluice.folder));

  expect(await causeOf(changed)).toMatch(/^1 .*changed after it was signed/);
  expect(await causeOf(otherTree)).toMatch(/^1 The tree of/);
  expect(await causeOf(otherParent)).toMatch(/^1 The first parent of/);
  expect(await causeOf(unproven)).toMatch(/^1 .*landed unproven: It was merged by hand/);
  expect(await causeOf(receipt, { repo })).toMatch(/^1 .*does not have the commit/);
  expect(await causeOf(receipt, { repo: 'nowhere' })).toMatch(/^1 Cannot read a git repository/);
  expect(await causeOf(receipt, { key: 'receipt.json' })).toMatch(/^1 .*not an Ed25519 public key/);
});

test('a shallow clone is told what it lacks, and is not said to have lost the commit', async () => {
  git(board.repo, 'commit', '--allow-empty', '--message', 'Later');
  git(sluice.folder, 'clone', '--depth=1', `file://${board.repo}`, 'shallow');
  expect(await causeOf(receipt, { repo: 'shallow' })).toMatch(/^1 .*git fetch --unshallow/);

  git(join(sluice.folder, 'shallow'), 'fetch', '--depth=1', 'origin', landed.commit);
  expect((await verify(receipt, { repo: 'shallow' })).json).toMatchObject({ verified: true, onBase: null });
});

test('a replace ref does not make a branch hold the commit', async () => {
  git(board.repo, 'reset', '--hard', base);
  git(board.repo, 'commit', '--allow-empty', '--message', 'Another history');
  git(board.repo, 'replace', '--graft', 'main', landed.commit);
  git(board.repo, 'merge-base', '--is-ancestor', landed.commit, 'main');

  expect((await verify(receipt)).json).toMatchObject({ verified: true, onBase: false });
});
