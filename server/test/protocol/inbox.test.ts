import fc from 'fast-check';
import { mentionedIn } from '../../src/protocol/inbox.js';

const PEOPLE = ['lead', 'lead tester', 'QA (night)', '评审员', '评审'].map((name) => ({ id: name, name }));

test.each([
  ['@lead, please look', ['lead']],
  ['@LEAD and @lead', ['lead']],
  ['(@lead tester)', ['lead tester']],
  ['@lead testers', ['lead']],
  ['@leader', []],
  ['ask @qa (night).', ['QA (night)']],
  ['请@评审员看一下', ['评审员']],
  ['＠评审ok', ['评审']],
  ['请@lead看一下', ['lead']],
  ['write to team@lead.example', []],
  ['`@lead` and\r\n```\r\n@lead\r\n```', []],
  ['_@lead_ and __@评审__', ['lead', '评审']],
  ['@lead_dev and team_@lead', []],
  ['``@lead`` and https://example.com/@lead\n~~~\n@lead\n~~~\n```\n@lead', []],
  ['Use ``` here, @lead\n\nand ``` there', ['lead']],
  ['```js\ncode\n```\n@lead', ['lead']],
  ['见https://example.com，@评审', ['评审']],
])('%j mentions %j', (comment, ids) => {
  expect(mentionedIn(comment, PEOPLE)).toEqual(ids);
});

test('any name can be mentioned, whatever signs it holds', () => {
  const names = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 20 }).filter((name) => !name.includes('`'));
  fc.assert(
    fc.property(names, (name) => {
      expect(mentionedIn(`Over to @${name} now.`, [{ id: 'one', name }])).toEqual(['one']);
    }),
    { seed: 5, numRuns: 200 },
  );
});
