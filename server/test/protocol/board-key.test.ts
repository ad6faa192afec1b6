import { proposeKey } from '../../src/protocol/board-key.js';

test.each([
  ['/code/shop', 'SHOP2'],
  ['/code/my-app/.git', 'MYAPP'],
  ['git@example.invalid:team/billing-service-api.git', 'BSA'],
  ['https://example.invalid/team/storefront/', 'STOR'],
  ['/code/2048', 'BOARD'],
  ['/code/商店', 'BOARD'],
])('the key proposed for %s is %s', (repo, key) => {
  expect(proposeKey(repo, ['SHOP'])).toBe(key);
});
