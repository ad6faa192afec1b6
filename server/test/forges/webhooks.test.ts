import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { readWebhook } from '../../src/infra/forges/webhooks.js';

const RUNS = { seed: 6, numRuns: 100 };
const KEY = Buffer.alloc(32, 7);
const SECRET = `whsec_${KEY.toString('base64')}`;
const COMMIT = 'ab'.repeat(20);

const hex = (secret, body) => createHmac('sha256', secret).update(body).digest('hex');
const standard = (secret, body) =>
  createHmac('sha256', Buffer.from(secret.slice(6), 'base64'))
    .update('d-1.1700000000.')
    .update(body)
    .digest('base64');

/** Each way to send one: the kind of forge, and its headers. */
const SENDERS = {
  GitHub: [
    'github',
    (event, secret, body) => ({
      'x-github-event': event,
      'x-github-delivery': 'd-1',
      'x-hub-signature-256': `sha256=${hex(secret, body)}`,
    }),
  ],
  Gitea: [
    'gitea',
    (event, secret, body) => ({
      'x-gitea-event': event,
      'x-gitea-delivery': 'd-1',
      'x-gitea-signature': hex(secret, body),
    }),
  ],
  Forgejo: [
    'gitea',
    (event, secret, body) => ({
      'x-forgejo-event': event,
      'x-forgejo-delivery': 'd-1',
      'x-forgejo-signature': hex(secret, body),
    }),
  ],
  GitLab: [
    'gitlab',
    (event, secret) => ({ 'x-gitlab-event': event, 'idempotency-key': 'd-1', 'x-gitlab-token': secret }),
  ],
  'GitLab, signing': [
    'gitlab',
    (event, secret, body) => ({
      'x-gitlab-event': event,
      'webhook-id': 'd-1',
      'webhook-timestamp': '1700000000',
      'webhook-signature': `v1,b2xk v1,${standard(secret, body)}`,
    }),
  ],
};

function read(sender, event, payload, { secret = SECRET, tamper = (body) => body, headers = {} } = {}) {
  const [kind, headersOf] = SENDERS[sender];
  const body = Buffer.from(typeof payload === 'string' ? payload : JSON.stringify(payload));
  return readWebhook(kind, SECRET, { ...headersOf(event, secret, body), ...headers }, tamper(body));
}

const REQUEST = [{ about: 'pull_request', number: 5 }];
const ISSUE = [{ about: 'issue', number: 5 }];
const CHECKED = [{ about: 'commit', commit: COMMIT }];
const CASES = [
  ['GitHub', 'push', { ref: 'refs/heads/功能/折扣' }, [{ about: 'branch', branch: '功能/折扣' }]],
  ['GitHub', 'push', { ref: 'refs/tags/v1' }, []],
  ['GitHub', 'ping', { zen: 'Hello' }, []],
  ['GitHub', 'constructor', {}, []],
  ['GitHub', 'pull_request_review', { pull_request: { number: 5 } }, REQUEST],
  ['GitHub', 'issue_comment', { issue: { number: 5, pull_request: { url: '' } } }, REQUEST],
  ['GitHub', 'issue_comment', { issue: { number: 5 } }, []],
  ['GitHub', 'check_suite', { check_suite: { head_sha: COMMIT } }, CHECKED],
  ['GitHub', 'status', { sha: '../../user' }, []],
  ['GitHub', 'issues', `payload=${encodeURIComponent('{"issue": {"number": 5}}')}`, ISSUE],
  ['Gitea', 'pull_request_rejected', { pull_request: { number: 5 } }, REQUEST],
  ['Gitea', 'issue_comment', { issue: { number: 5, pull_request: null } }, []],
  ['Forgejo', 'issues', { issue: { number: 5 } }, ISSUE],
  ['GitLab', 'Job Hook', { sha: COMMIT }, CHECKED],
  ['GitLab', 'Pipeline Hook', { object_attributes: { sha: COMMIT }, merge_request: null }, CHECKED],
  ['GitLab', 'Pipeline Hook', { object_attributes: { sha: COMMIT }, merge_request: { iid: 5 } }, REQUEST],
  ['GitLab', 'Note Hook', { issue: { iid: 5 } }, []],
  ['GitLab, signing', 'Merge Request Hook', { object_attributes: { iid: 5 } }, REQUEST],
];

test.each(CASES)('%s: %s with %j', (sender, event, payload, hints) => {
  expect(read(sender, event, payload)).toEqual({ id: 'd-1', hints });
});

test("the example in GitHub's documentation is signed, though it is not JSON", () => {
  const headers = { 'x-hub-signature-256': 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17' };
  expect(readWebhook('github', "It's a Secret to Everybody", headers, Buffer.from('Hello, World!')).code).toBe(
    'invalid',
  );
});

test('one with no usable id is known by its body', () => {
  const idOf = (payload, id) => read('GitLab', 'Push Hook', payload, { headers: { 'idempotency-key': id } }).id;
  expect(idOf({ n: 1 }, undefined)).toBe(idOf({ n: 1 }, 'x'.repeat(5000)));
  expect(idOf({ n: 1 }, undefined)).not.toBe(idOf({ n: 2 }, undefined));
});

test('an empty secret lets nothing in', () => {
  expect(readWebhook('gitlab', '', {}, Buffer.from('{}')).code).toBe('forbidden');
});

const sender = fc.constantFrom(...Object.keys(SENDERS));

test('another secret, or any other value in place of the signature, is refused', () => {
  const names = [
    'x-hub-signature-256',
    'x-gitea-signature',
    'x-forgejo-signature',
    'x-gitlab-token',
    'webhook-signature',
  ];
  const forged = fc.oneof(fc.string({ unit: 'binary' }), fc.array(fc.string()), fc.constant(undefined));
  const property = fc.property(sender, fc.base64String(), forged, (from, other, value) => {
    expect(read(from, 'push', {}, { secret: `whsec_${other}` }).code).toBe('forbidden');
    const headers = Object.fromEntries(names.map((name) => [name, value]));
    expect(read(from, 'push', {}, { headers }).code).toBe('forbidden');
  });
  fc.assert(property, RUNS);
});

test('one changed bit of a signed body is refused', () => {
  const signer = sender.filter((from) => from !== 'GitLab');
  const property = fc.property(signer, fc.json(), fc.nat(), fc.nat(7), (from, json, at, bit) => {
    const tamper = (body) => body.map((byte, index) => (index === at % body.length ? byte ^ (1 << bit) : byte));
    expect(read(from, 'push', json).id).toBe('d-1');
    expect(read(from, 'push', json, { tamper }).code).toBe('forbidden');
  });
  fc.assert(property, RUNS);
});

test('whatever stands in a signed payload, a hint names only a number, a commit or a branch', () => {
  const replaced = (payload, junk) =>
    JSON.stringify(payload, (key, value) => (['number', 'iid', 'sha', 'head_sha', 'ref'].includes(key) ? junk : value));
  const junk = fc.oneof(fc.jsonValue(), fc.double(), fc.integer());
  const known = fc.constantFrom(...CASES.filter(([, , payload]) => typeof payload !== 'string'));
  const property = fc.property(known, junk, fc.boolean(), ([from, event, payload], value, isWhole) => {
    const { hints } = read(from, event, isWhole ? JSON.stringify(value) : replaced(payload, value));
    const isNumber = !isWhole && Number.isInteger(value) && value > 0 && value < 2 ** 31;
    expect(hints.filter((hint) => !(isNumber && hint.number === value))).toEqual([]);
  });
  fc.assert(property, { ...RUNS, numRuns: 300 });
});
