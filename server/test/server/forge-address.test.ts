import { pageOf } from '../../src/app/forge/connection.address.js';
import { locate } from '../../src/app/forge/connection.locator.js';

globalThis.fetch = () => {
  throw new Error('A host whose kind is known is not to be asked.');
};

const located = (remote, given = {}, known = {}) => locate(given, { page: pageOf(remote), mayChoose: true, ...known });

test.each([
  ['https://lead:secret@github.com/team/shop.git', {}, 'github https://github.com team/shop'],
  ['git@github.com:team/shop.git', {}, 'github https://github.com team/shop'],
  ['ssh://git@ssh.github.com:443/team/shop', {}, 'github https://github.com team/shop'],
  ['git@gitlab.com:team/web/shop.git', {}, 'gitlab https://gitlab.com team/web/shop'],
  ['https://codeberg.org/team/shop/', {}, 'gitea https://codeberg.org team/shop'],
  ['https://a.example:3000/git/team/shop.git', { kind: 'gitea' }, 'gitea https://a.example:3000/git team/shop'],
  [
    'https://a.example/lab/a/b/c',
    { kind: 'gitlab', url: 'https://a.example/lab/' },
    'gitlab https://a.example/lab a/b/c',
  ],
  ['work:team/shop', { url: 'https://github.example' }, 'github https://github.example team/shop'],
  ['http://[::1]:3000/team/shop', { kind: 'gitea' }, 'gitea http://[::1]:3000 team/shop'],
  ['http://gitea.example/team/shop', { allowHttp: true }, 'gitea http://gitea.example team/shop'],
])('%s, with %j, is %s', async (remote, given, address) => {
  expect(Object.values(await located(remote, given)).join(' ')).toBe(address);
});

const OWN = 'git@gitea.example:team/shop.git';

test.each([
  ['/srv/shop.git', {}, 'has no origin on a forge'],
  ['http://gitea.example/team/shop', {}, 'is plain http'],
  [OWN, { url: 'http://127.0.0.1.gitea.example' }, 'is plain http'],
  [OWN, { url: 'file:///srv' }, 'must start with https://'],
  [OWN, { url: 'https://lead:secret@gitea.example' }, 'no name, password'],
  [OWN, { repository: 'team/..' }, "is not a repository's path"],
  [OWN, { repository: 'team/shop?x=1' }, "is not a repository's path"],
  [OWN, { repository: 'team/shop/hooks' }, "is not a repository's path"],
])('%s, with %j, is refused', async (remote, given, why) => {
  expect(await located(remote, given)).toMatchObject({ code: 'invalid', message: expect.stringContaining(why) });
});

test("a board's admin may name only the board's own repository, or the one that it is connected to", async () => {
  const present = { kind: 'gitea', url: 'https://gitea.example', repository: 'team/fork' };
  const asked = (given) => located(OWN, given, { mayChoose: false, present });
  expect(await asked({})).toEqual(present);
  expect(await asked({ repository: 'team/shop' })).toMatchObject({ repository: 'team/shop' });
  expect(await asked({ repository: 'team/other' })).toMatchObject({ code: 'forbidden' });
  expect(await asked({ url: 'https://gitea.other.example' })).toMatchObject({ code: 'forbidden' });
});
