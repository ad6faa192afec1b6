import { RequestError } from '@agentclientprotocol/sdk';
import fc from 'fast-check';
import { failureOfError, failureOfExit, failureOfTurn } from '../../src/infra/acp/diagnosis.js';
import { resetTimeIn } from '../../src/infra/acp/reset-time.js';

const AGENT = { id: 'any', command: 'any', sign_in: 'Sign in.' };
const NOW = Date.parse('2030-05-06T10:00:30Z');
const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

test.each([
  [-32000, 'Authentication required', undefined, 'not_signed_in'],
  [401, 'No', undefined, 'not_signed_in'],
  [-32603, 'Internal error', { details: '401 No' }, 'not_signed_in'],
  [-32603, 'Incorrect API key provided', undefined, 'not_signed_in'],
  [-32003, 'Come back later', undefined, 'usage_limit'],
  [429, 'Slow down', undefined, 'usage_limit'],
  [-32000, 'Usage limit reached', undefined, 'usage_limit'],
  [-32603, 'Internal error', { errorKind: 'rate_limit' }, 'usage_limit'],
  [503, 'Later', undefined, 'provider_error'],
  [408, 'Later', undefined, 'provider_error'],
  [403, 'Not with this key', undefined, 'not_signed_in'],
  [403, 'Quota used up', undefined, 'usage_limit'],
  [404, 'No such model', undefined, 'misconfigured'],
  [-32603, 'API Error: 529 busy', undefined, 'provider_error'],
  [-32603, 'connect ECONNREFUSED 127.0.0.1:429', undefined, 'provider_error'],
  [-32603, 'TypeError at main.js:429:500', undefined, 'crashed'],
  [-32603, 'Disk quota exceeded', undefined, 'crashed'],
])('the error %d "%s" %j is %s', (code, message, data, kind) => {
  expect(failureOfError(AGENT, new RequestError(code, message, data), NOW).kind).toBe(kind);
});

test.each([
  ["You've hit your usage limit. Try again in 2 hours.", 'usage_limit'],
  ['Claude AI usage limit reached|1904299200', 'usage_limit'],
  ['exceeded retry limit, last status: 429 Too Many Requests\n\n', 'usage_limit'],
  ['Error: Quota exceeded for this project', 'usage_limit'],
  ['[API Error: 503 Service Unavailable]', 'provider_error'],
  ['Invalid API key · Please run /login', 'not_signed_in'],
])('a turn that ends with only "%s" has failed', (words, kind) => {
  expect(failureOfTurn(AGENT, words, false, NOW)?.kind).toBe(kind);
});

test.each([
  'I added a rate limit, so the API now answers 429 Too Many Requests.',
  'Rate limit exceeded errors are now retried.',
  'Error 429 is handled, and the usage limit is shown.',
  '429 responses now carry Retry-After.',
  'API error handling covers 401 and 503.',
  'Done. The banner says:\n\nYou have hit your usage limit.',
  'Quota exceeded: that is the new message.\n\nI also added a test.',
])('a turn that ends with "%s" has not', (words) => {
  expect(failureOfTurn(AGENT, words, false, NOW)).toBeUndefined();
});

test("an agent's own marker and patterns count", () => {
  expect(failureOfTurn(AGENT, 'I will add a quota.\n\nSomething broke', true, NOW)?.kind).toBe('provider_error');
  const agent = { ...AGENT, failures: { usage_limit: ['^No coins left'] } };
  expect(failureOfTurn(agent, 'No coins left, retry in 5s', false, NOW)).toMatchObject({ resetsAt: NOW + 5000 });
});

test("an agent's pattern that would take years does not match", () => {
  const agent = { ...AGENT, failures: { usage_limit: ['^(a+)+$|!'] } };
  expect(failureOfTurn(agent, 'a!', false, NOW)?.kind).toBe('usage_limit');
  expect(failureOfTurn(agent, `${'a'.repeat(60)}!`, false, NOW)).toBeUndefined();
});

test("of a dead agent's log, only the last line tells why", () => {
  expect(failureOfExit(AGENT, 'Exit 1.', 'status 429\nSegmentation fault\n', NOW).kind).toBe('crashed');
  expect(failureOfExit(AGENT, 'Exit 1.', 'Starting\nNot logged in\n', NOW).message).toMatch(/logged in\. Sign in\.$/);
});

test.each([
  ['Please try again in 20s.', 20 * SECOND],
  ['try again in 1m30.5s', 90_500],
  ['Try again in 350ms', 350],
  ['try again in 2 days, 3 hours and 1 minute', 51 * HOUR + MINUTE],
  ['{"retryDelay":"42s"}', 42 * SECOND],
  ['Retry-After: 120', 2 * MINUTE],
  [`limit reached|${(NOW + HOUR) / 1000}`, HOUR],
  [`{"resets_at":${NOW + HOUR}}`, HOUR],
  ['{"resetsAt":"2030-05-06T13:00:30+02:00"}', HOUR],
  ['It resets 1:30pm (Europe/Paris)', 89.5 * MINUTE],
  ['resets 4pm (Asia/Kolkata)', 29.5 * MINUTE],
  ['resets 11am (Etc/UTC)', 59.5 * MINUTE],
  ['resets 9am (UTC)', 23 * HOUR - 30 * SECOND],
])('"%s" gives the end of a limit', (text, wait) => {
  expect(resetTimeIn(text, NOW)).toBe(NOW + wait);
});

test.each(['try again later', 'resets at 2020-01-01T00:00:00Z', 'try again in 900 days', 'resets 3pm (Mars/Base)'])(
  '"%s" gives none',
  (text) => expect(resetTimeIn(text, NOW)).toBeUndefined(),
);

test('whatever the words, a limit ends in the future or is unknown', () => {
  const word = fc.constantFrom(
    'retry',
    'resets',
    ' in ',
    ' ',
    ':',
    '|',
    '9',
    '13',
    '2030-99-99T99:99',
    's',
    'pm',
    '(x)',
  );
  const endsLater = (words: string[]) => (resetTimeIn(words.join(''), NOW) ?? Infinity) > NOW;
  fc.assert(fc.property(fc.array(word), endsLater), { seed: 4, numRuns: 1000 });
});
