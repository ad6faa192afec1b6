import { SYSTEM } from '../../src/protocol/actor.js';
import { readNewCard, storyIn } from '../../src/protocol/card-input.js';
import { attentionOf } from '../../src/protocol/card.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { claimCard, lapseClaim } from '../../src/protocol/commands/claim.command.js';
import { importIssue, recordClosing } from '../../src/protocol/commands/issue.command.js';
import { landingMessage } from '../../src/protocol/commands/landing.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { waive } from '../../src/protocol/commands/override.command.js';
import { archiveCard, pauseCard, restoreCard, resumeCard } from '../../src/protocol/commands/shelve.command.js';
import { retryCard, stopCard } from '../../src/protocol/commands/steer.command.js';
import { toYaml } from '../../src/protocol/documents/yaml.js';
import { unbornCard } from '../../src/protocol/evolve.js';
import { needsPerson } from '../../src/protocol/inbox.js';
import { headingOf } from '../../src/protocol/issue-text.js';
import { closingDue } from '../../src/protocol/issue.js';
import { jobsOwedTo, waitsFor } from '../../src/protocol/jobs.js';
import { STORY } from '../support/sample.js';
import { actor, World } from './world.js';

const ISSUE = {
  number: 7,
  url: 'https://forge.example/team/shop/issues/7',
  author: 'reader',
  title: '折扣',
  body: '',
  labels: [],
};
const [lead, agent] = [actor('lead', 'admin'), actor('builder', 'agent')];
const heading = (fields) => headingOf({ ...ISSUE, ...fields }, 'Issue #7');

function imported(fields = {}, options = { manual: false }) {
  const world = new World(options);
  world.card = unbornCard('T', 1, { actor: SYSTEM, now: 0 });
  world.submit(SYSTEM, importIssue('forge.example/team/shop', { ...ISSUE, ...fields }));
  return world;
}

describe("an issue's text", () => {
  test('is kept as it is when it can hide nothing, emoji and joined scripts included', () => {
    const body = '## 问题\n\n- **Totals** are wrong 👩🏽‍💻 ❤️ 1️⃣ می\u200Cخواهم\n\n```js\ntotal([1])\n```';
    expect(heading({ body: body.replaceAll('\n', '\r\n'), labels: ['bug'] })).toEqual({
      ...{ title: '折扣', description: body, labels: ['bug'] },
      changes: [],
    });
  });

  test('loses its comments and invisible characters, and says so', () => {
    const body = 'One<!-- a\nnote --> tw\u200Do\u202E\u{E0041}\0\u001B, <\u200B!-- another -->three';
    expect(heading({ title: 'A\u2060 title\non two lines', body, labels: ['\u200B', 'b\uFE01ug'] })).toEqual({
      ...{ title: 'A title on two lines', description: 'One two, three', labels: ['bug'] },
      changes: ['Left out: 9 invisible characters.', 'Left out: 2 HTML comments, which the forge does not show.'],
    });
  });

  test.each([
    '[//]: # (a note)',
    'See [this](https://forge.example "a note").',
    '![a note](a.png)',
    '<details>a note</details>',
    '<!-- a note that never ends',
    'In code, `<!-- a note -->` is meant.',
    'a | b\n-- | --\n1 | 2 | a note',
    '&#x200B;',
    '> ~~~js a note\n> ~~~',
  ])('is shown verbatim when Markdown would hide some of it: %j', (body) => {
    expect(heading({ body }).description).toBe(`\`\`\`text\n${body}\n\`\`\``);
  });

  test('never gives the card a story', () => {
    const { card } = imported({ body: `\`\`\`yaml\n${toYaml({ story: STORY })}\`\`\`` });
    expect(card.sections).toEqual({});
    expect(storyIn(card.description)).toBeUndefined();
    expect(card.description).toContain(STORY.title);
    expect(card.attention.message).toContain("not the card's story");
  });

  test("is made to fit a card's limits, and every cut is told", () => {
    const labels = Array.from({ length: 60 }, (_, index) => `${index}`.padEnd(120, 'x'));
    const { changes, ...fields } = heading({ title: '😀'.repeat(400), body: '<!--`'.repeat(50_000), labels });
    expect(readNewCard({ fields })).toMatchObject(fields);
    expect(fields.description).toContain('😀'.repeat(400));
    expect(changes.join(' ')).toMatch(/first 200000 characters.*title was cut.*first 50.*cut to 100/);
    expect(heading({ title: '\u200B' }).title).toBe('Issue #7');
  });

  test('cannot have the commit that lands close another issue', () => {
    expect(landingMessage(imported({ title: 'Fixes #9' }).card)).not.toMatch(/fixes|#9/i);
  });

  test('gives a link only to an http or https address', () => {
    expect(imported().card.issue.url).toBe(ISSUE.url);
    expect(imported({ url: 'javascript:void 0' }).card.issue.url).toBeNull();
  });
});

describe('an imported card', () => {
  test('waits for a person, whatever else happens to it', () => {
    const world = imported();
    const steps = [
      ...[advanceCard, lapseClaim].map((command) => [SYSTEM, command]),
      ...[claimCard, retryCard, moveCard({ to: 'blocked', reason: 'Why not?' })].map((command) => [agent, command]),
      ...[pauseCard, resumeCard, archiveCard, restoreCard, stopCard].map((command) => [lead, command]),
      [lead, waive({ kind: 'gate', name: 'scope', reason: 'It is small enough.' }, [])],
      [actor('viewer', 'viewer'), retryCard],
      [SYSTEM, advanceCard],
    ];
    for (const [by, command] of steps) {
      world.submit(by, command);
      const { card } = world;
      expect(card).toMatchObject({ lane: 'backlog', run: null, due: false, attention: { reason: 'imported' } });
      expect([jobsOwedTo(card), waitsFor(card)]).toEqual([[], null]);
    }
    expect(needsPerson(attentionOf(world.card))).toBe(true);

    world.submit(lead, retryCard);
    world.submit(SYSTEM, advanceCard);
    expect(world.card).toMatchObject({ attention: null, run: { specialist: 'backlog-refiner' } });
  });

  test('is free to claim once it is started on a manual board', () => {
    const world = imported({}, { manual: true });
    expect(world.submit(agent, claimCard).message).toContain('waits for a person');
    world.submit(lead, retryCard);
    expect(world.submit(agent, claimCard)).toEqual({ isNew: true });
  });

  test('has its issue closed within a cap, and then asks a person, who can retry or leave it', () => {
    const world = imported();
    expect(closingDue(world.card)).toBeNull();
    world.card = { ...world.card, lane: 'done', attention: null, delivery: { commit: 'c', landing: { at: 1 } } };
    const fail = (more) => world.submit(SYSTEM, recordClosing({ cause: 'No answer.', isFinal: false, ...more }));

    fail({ limitedUntil: 60_000 });
    expect([closingDue(world.card), attentionOf(world.card)]).toEqual([60_000, null]);
    for (let tries = 2; tries <= 7; tries++) fail();
    expect(closingDue(world.card)).toBeNull();
    expect(attentionOf(world.card)).toMatchObject({ reason: 'issue', message: expect.stringContaining('No answer.') });

    world.submit(lead, retryCard);
    expect([closingDue(world.card), attentionOf(world.card)]).toEqual([1, null]);
    fail({ isFinal: true });
    world.submit(lead, stopCard);
    expect([closingDue(world.card), attentionOf(world.card)]).toEqual([null, null]);
  });
});
