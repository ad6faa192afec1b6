import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { words } from '../../src/protocol/forge-text.js';
import { requestText } from '../../src/protocol/request-text.js';
import { Mask } from '../../src/protocol/secrets.js';
import { holds } from '../support/fuzz.js';
import { storyWithCriteria } from '../support/sample.js';

const PIECES = [
  ...'`*_[]()|~${}<>&#!@/\\-+=:.1 \n\r\t\0\u2028\u202E',
  ...[
    '\n\n',
    '```',
    '- ',
    '1. ',
    '---',
    '    ',
    'a',
    '评审员',
    '😀',
    '\uD83D',
    '&#64;lead',
    '@lead',
    '@team/all',
    '#12',
  ],
  ...[
    'Fixes ',
    'closes: ',
    'Implements issue ',
    'reopened ',
    'team/shop#3',
    'GH-4',
    'JIRA-5',
    '\n/merge',
    '\n/close\n',
  ],
  ...[
    'https://forge.example/team/shop/issues/7',
    'www.example.com',
    '<img src=x>',
    '<!--',
    '![a](b)',
    '[^1]',
    '| a |\n|-|',
  ],
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }).map((pieces) => pieces.join(''));

const parse = (markdown) => fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)];
const valuesOf = (markdown, ...types) =>
  nodesIn(parse(markdown)).flatMap(({ type, value }) => (types.includes(type) ? [value] : []));

/** The request of a card that has `text` wherever a user or an agent can write. */
function requestWith(text, { count = 2, summary = text, mask = new Mask() } = {}) {
  const ids = Array.from({ length: count }, (_, at) => `AC${at}`);
  const story = storyWithCriteria(
    ...ids.map((id) => ({ id, text: `It ${text.toWellFormed().replaceAll('\0', '')}`, testable: true })),
  );
  const waivers = ids.map(() => ({ kind: 'metric', name: text, reason: text, by: text }));
  const record = { summary: text, outcome: 'approved', by: { name: text } };
  const run = { command: text, green: { outcome: 'ok' }, red: { outcome: 'failed' } };
  const proven = {
    commit: 'c'.repeat(40),
    records: { fitness: record, review: record, approval: record },
    criteria: ids.map((criterion) => ({ criterion, ...run })),
    checks: ids.map(() => ({ name: text, state: 'pass' })),
    review: { criteria: ids.map((id) => ({ id, met: true, note: text })) },
  };
  const card = { id: 'T-1', title: text, sections: { story, summary }, waivers };
  return requestText(card, proven, { mask, cardUrl: null });
}

const CLOSES =
  /(clos(e[sd]?|ing)|fix(e[sd]|ing)?|resolv(e[sd]?|ing)|implement(s|ed|ing)?|reopen(s|ed)?):? +(issues? +)?([\w/]*#\d|https?:|[A-Z]+-\d)/i;
const OWN_NODES = ['root', 'paragraph', 'text', 'inlineCode', 'list', 'listItem', 'strong', 'heading', 'html'];

test('whatever a card says, its request closes nothing, mentions nobody, runs no command and keeps its shape', () => {
  const property = fc.property(hostile, (text) => {
    const { title, body } = requestWith(text);
    const nodes = nodesIn(parse(body));

    expect(`${title}\n${body}`).not.toMatch(CLOSES);
    expect(`${title}\n${body}`).not.toMatch(/^\s*\/|[\0\r\u202E]/m);
    expect(title).not.toContain('\n');
    expect([title, ...valuesOf(body, 'text')].join('\n')).not.toMatch(/@\w|[#!]\d|GH-\d/);
    expect(nodes.filter(({ type }) => !OWN_NODES.includes(type))).toEqual([]);
    expect(valuesOf(body, 'html')).toEqual(['<sub>', '</sub>']);
    expect(nodes.filter(({ type }) => type === 'heading')).toHaveLength(4);
    expect(nodes.filter(({ type }) => type === 'strong')).toHaveLength(2);
  });
  holds(property, 40);
});

test('an escaped line reads as it was written', () => {
  const letters = (text) => text.toWellFormed().replace(/[\s`\0\u200B\u202E]/g, '');
  const property = fc.property(hostile, (text) => {
    expect(letters(valuesOf(words(text, 1000), 'text', 'inlineCode').join(''))).toBe(letters(text));
  });
  holds(property, 300);
});

test('a summary keeps its paragraphs, bullets and code', () => {
  const summary = 'Prices take a discount,\nsee `applyDiscount`.\n\n* It rounds.\n* It fixes the total.';

  expect(requestWith('x', { summary }).body).toMatch(
    /^Prices take a discount, see `applyDiscount`\.\n\n- It rounds\.\n- It fixes the total\.\n\n### Criteria/,
  );
});

test('a secret is hidden, though escaping or a control character would have disguised it', () => {
  const { title, body } = requestWith('key_12*34_secret key_12*34\0_secret', { mask: new Mask(['key_12*34_secret']) });

  expect(title).toBe('T-1: [secret] [secret]');
  expect(body).not.toContain('34');
});

test.each(['&', '评', '@a', '`a`'])('the largest card, all of %s, fits every forge', (piece) => {
  const { title, body } = requestWith(piece.repeat(5000), { count: 30 });

  expect(title.length).toBeLessThanOrEqual(240);
  expect(Buffer.byteLength(body)).toBeLessThan(65_536);
  expect(body).toMatch(/And \d+ more, which the card shows/);
  expect(body).toContain('Proven commit: cccc');
});
