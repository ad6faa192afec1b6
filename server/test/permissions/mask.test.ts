import fc from 'fast-check';
import { faultLog, hideFromLog } from '../../src/infra/fault-log.js';
import { OutputEnds } from '../../src/protocol/output-ends.js';
import { credentialsIn, formsOf, Mask } from '../../src/protocol/secrets.js';
import { clip, tail } from '../../src/protocol/text.js';

const SECRET = 'ZQ7K4XW9JM2VHB8TRN5C';
const mask = new Mask(formsOf(SECRET));

test('wherever a text is cut, no more than five characters of a secret show', () => {
  const text = `one ${SECRET} two ${SECRET} three`;
  fc.assert(
    fc.property(fc.integer({ min: 1, max: text.length }), (most) => {
      const ends = new OutputEnds(most);
      ends.add(text);
      for (const cut of [clip(text, most), tail(text, most), String(ends)]) {
        expect(mask.text(cut)).not.toMatch(/[A-Z\d]{6}/);
      }
    }),
    { seed: 4 },
  );
});

test('text with no secret in it stays as it is', () => {
  const text = 'Waiting… ZQ…\n…\n[12 characters left out]\n…5C';
  expect(mask.text(text)).toBe(text);
});

test('a value of several lines is hidden with other line ends, indented, and inside JSON or an address', () => {
  const value = 'first/line+1\nsecond"line';
  const shown = [value, value.replace('\n', '\r\n  '), JSON.stringify(value), encodeURIComponent(value)];
  expect(new Mask(formsOf(value)).strings(shown)).toEqual([
    '[secret]',
    '[secret]\r\n  [secret]',
    '"[secret]"',
    '[secret]',
  ]);
});

test('a mask hides what is added to its list later', () => {
  const list = [];
  const growing = new Mask(list).and('another');
  expect(growing.text(SECRET)).toBe(SECRET);
  list.push(SECRET);
  expect(growing.text(SECRET)).toBe('[secret]');
});

test("an environment's credentials are told by their names", () => {
  const environment = {
    ANTHROPIC_API_KEY: 'the-api-key',
    AWS_BEARER_TOKEN_BEDROCK: 'the-bearer',
    GOOGLE_APPLICATION_CREDENTIALS: '/home/ann/key.json',
    MAX_OUTPUT_TOKENS: '10000000',
    OPENAI_API_KEY: 'dummy',
  };
  expect(credentialsIn(environment)).toEqual(['the-api-key', 'the-bearer']);
});

test("the passwords in the team's addresses are hidden, and the words that they are made of are not", () => {
  const addresses = {
    SLUICE_DATABASE_URL: 'postgresql://postgres:postgres@db/sluice',
    SLUICE_REDIS_URL: 'redis://:p%40ss@word@cache:6379',
  };

  expect(new Mask(credentialsIn(addresses)).text(`postgres ${Object.values(addresses).join(' ')}`)).toBe(
    'postgres postgresql:[secret]db/sluice redis:[secret]cache:6379',
  );
  expect(credentialsIn({ SLUICE_DATABASE_URL: 'postgresql://postgres@db:5432/sluice' })).toEqual([]);
});

test("the server's log hides them in an error and in its stack", () => {
  const write = import.meta.jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  hideFromLog(mask);
  const error = new Error(`refused ${SECRET}`);
  faultLog('checks')(error);
  const logged = write.mock.calls.join();
  write.mockRestore();

  expect(logged).toContain('refused [secret]');
  expect(logged).not.toContain(SECRET);
});
