import { BlockList } from 'node:net';
import fc from 'fast-check';
import { pageOf, readRepository, readUrl, split } from '../../src/app/forge/connection.address.js';
import { issueNumberIn } from '../../src/app/forge/import.address.js';
import { dateOf, readDay } from '../../src/app/insights/period.js';
import { retryAfterIn } from '../../src/infra/retry-after.js';
import { endpointIn } from '../../src/protocol/model.js';
import { Refusal } from '../../src/protocol/refusal.js';
import { kindOfAddress } from '../../src/protocol/webhooks/address.js';
import { holds, textOf } from '../support/fuzz.js';

// These addresses are only read. Nothing connects to one.

const name = textOf([...'ab1_-'], 5).map((rest) => `a${rest}`);
const junk = textOf(['https://', 'ssh://', 'git', 'a.test', '.git', 'issues', '[::1]', ...'/:@.#?%1 \n\\'], 12);

test("every form of a remote's address gives its repository, and that repository's issues", () => {
  const forms = ['git@a.test:%.git', 'ssh://git@a.test:2222/%', 'https://ann:secret@a.test/%.git/', 'a.test:/%'];
  const path = fc.array(name, { minLength: 2, maxLength: 4 }).map((names) => names.join('/'));
  const property = fc.property(fc.constantFrom(...forms), path, fc.nat(99_999), (form, repository, count) => {
    const address = split(pageOf(form.replace('%', repository)), 'gitlab');
    expect(address).toEqual({ url: 'https://a.test', repository });
    expect(issueNumberIn(`https://a.test/${repository}/-/issues/${count + 1}#note_1`, address)).toBe(count + 1);
  });
  holds(property);
});

test('any text is an address that reads the same again, or is refused without its password', () => {
  const property = fc.property(junk, (text) => {
    for (const read of [readUrl, readRepository]) {
      const once = read(text);
      if (!(once instanceof Refusal)) expect(read(once)).toBe(once);
    }
    expect(readRepository(`https://ann:secret@${text}`).message).not.toContain('secret');
    expect(pageOf(text)?.password ?? '').toBe('');
  });
  holds(property, 500);
});

test('a million slashes in an address are read in one pass', () => {
  const slashes = `https://a.test${'/'.repeat(1_000_000)}a`;
  expect([readUrl(slashes), endpointIn(slashes)].map(({ length }) => length)).toEqual([slashes.length, slashes.length]);
  expect(readRepository(slashes)).toBeInstanceOf(Refusal);
});

test('an IPv4 address is of one kind however it is written, and no private one is public', () => {
  const inside = new BlockList();
  for (const range of ['10.0.0.0/8', '127.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10'])
    inside.addSubnet(range.split('/')[0], Number(range.split('/')[1]));
  const property = fc.property(fc.constantFrom(10, 100, 127, 172, 192), fc.ipV4(), (first, any) => {
    const address = any.replace(/^\d+/, first);
    const kind = kindOfAddress(address);
    expect([`::ffff:${address}`, `64:ff9b::${address}`].map(kindOfAddress)).toEqual([kind, kind]);
    expect(['private', 'loopback'].includes(kind)).toBe(inside.check(address));
  });
  holds(property);
});

test('a day is read only as it is written, and a wait is never negative', () => {
  const day = fc.property(fc.nat(13), fc.nat(32), (month, date) => {
    const text = `2028-${`${month}`.padStart(2, '0')}-${`${date}`.padStart(2, '0')}`;
    const isReal = month >= 1 && month <= 12 && date >= 1 && date <= new Date(2028, month, 0).getDate();
    const read = readDay(text);
    expect(read instanceof Refusal ? null : dateOf(read)).toBe(isReal ? text : null);
  });
  const wait = fc.property(fc.nat(1e6), textOf([...'19-.e ,:', 'Jan', 'GMT'], 8), (seconds, header) => {
    const now = Date.UTC(2030, 0);
    const forms = [`${seconds}`, new Date(now + seconds * 1000).toUTCString()];
    expect(forms.map((form) => retryAfterIn(form, now))).toEqual([seconds * 1000, seconds * 1000]);
    expect(retryAfterIn(header, now) ?? 0).toBeGreaterThanOrEqual(0);
  });
  holds(day);
  holds(wait);
});
