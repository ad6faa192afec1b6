import fc from 'fast-check';
import { pick } from 'es-toolkit';
import { readCardEdit, readNewCard } from '../../src/protocol/card-input.js';
import { toYaml } from '../../src/protocol/documents/yaml.js';
import { Refusal } from '../../src/protocol/refusal.js';
import { fenced } from '../../src/protocol/text.js';
import { workflowOf } from '../support/catalog.js';
import { DEFAULT_WORKFLOW, SAMPLE, STORY } from '../support/sample.js';

const SEEDED = { seed: 20270102, numRuns: 500 };
const NEW_CARD = pick(SAMPLE, ['title', 'description', 'priority', 'labels', 'story', 'plan']);
const YAML = toYaml(NEW_CARD);

const read = (yaml) => readNewCard({ yaml, fileName: 'card.yaml' });

describe('a card file', () => {
  test.each([
    ['as it is', YAML],
    ['with CRLF', YAML.replaceAll('\n', '\r\n')],
    ['with a byte order mark', `\uFEFF${YAML}`],
    [
      'with blank lines, a comment and a document marker',
      `\n# A card\n---\n${YAML.replaceAll('\nstory:', '\n\n\nstory:')}\n\n`,
    ],
    [
      'with other letter case in its values',
      YAML.replace('medium', 'Medium').replaceAll('status: pass', 'status: PASS'),
    ],
  ])('reads the same %s', (_, yaml) => {
    expect(read(yaml)).toEqual(NEW_CARD);
  });

  test.each([
    ['title: A\npriority: soon', 'card.yaml:2:1: priority must be one of: urgent, high, medium, low'],
    ['title: 2027', 'card.yaml:1:1: title must be text, so put it in quotes'],
    ['description: Only this.', 'card.yaml:1:1: title is required'],
    [
      'title: A\ntitel: B',
      'card.yaml:2:1: titel is not allowed here. Use: title, description, priority, labels, repository, story, plan, repositories',
    ],
    [
      'title: A\nstory:\n  acceptance_criteria:\n    - id: AC1\n      testable: maybe',
      'card.yaml:5:7: story.acceptance_criteria[0].testable must be true or false',
    ],
    ['title: A\nstory:\n  title: One\n  title: Two', 'card.yaml:4:3: story.title is given twice'],
    ['title: A\nstory:\n  title: "One', 'card.yaml:3:14: story.title is not valid YAML: Missing closing "quote'],
    ['title:\u00A0A\npriority: low', 'card.yaml:1:7: is not valid YAML: this is a no-break space. Type a plain one'],
    ['- title: A', 'card.yaml:1:1: (top level) must be a mapping'],
    ['title: "A\\0"', 'card.yaml:1:1: title holds a NUL character'],
  ])('with a fault gives its line, column and path: %j', (yaml, message) => {
    expect(read(yaml).message).toBe(message);
  });

  test('takes an empty key as absent, and options over what it says', () => {
    expect(readNewCard({ yaml: 'title: A\nlabels:\npriority: low', fields: { title: 'B' } })).toEqual({
      title: 'B',
      priority: 'low',
    });
  });

  const laughs = ['a0: &a0 [x, x, x, x, x, x, x, x, x]'];
  for (let n = 1; n < 12; n++) laughs.push(`a${n}: &a${n} [${Array(9).fill(`*a${n - 1}`)}]`);

  test.each([
    ['size', `title: A\ndescription: ${'x'.repeat(2 * 1024 * 1024)}`, 'limit of 2 MB'],
    ['nesting', `title: A\nstory: {x: ${'['.repeat(40)}${']'.repeat(40)}}`, 'limit of 32 levels'],
    ['nesting, by far', `title: A\nstory: {x: ${'['.repeat(20_000)}${']'.repeat(20_000)}}`, 'limit of 32 levels'],
    ['nesting, by containing itself', 'title: A\nstory: &s {a: *s, b: *s}', 'once its aliases are written out'],
    ['tokens', `title: A\nlabels: [${'a,'.repeat(500_000)}]`, 'more YAML tokens than the limit'],
    ['aliases', laughs.join('\n'), 'once its aliases are written out'],
  ])('past the limit on %s is refused', (_, yaml, why) => {
    expect(read(yaml).message).toContain(why);
  });

  test('that was damaged anywhere is read or refused, and never throws', () => {
    const junk = fc.string({ unit: fc.constantFrom(...':-[]{}&*!|>\'"#%@`\t\n\r ?,a1\uFEFF'), maxLength: 6 });
    const damaged = fc.property(fc.nat(YAML.length), fc.nat(30), junk, (at, cut, text) => {
      const card = read(YAML.slice(0, at) + text + YAML.slice(at + cut));
      if (card instanceof Refusal) expect(card.message).toMatch(/card\.yaml/);
      else expect(card.title).toMatch(/\S/);
    });
    fc.assert(damaged, SEEDED);
  });

  test('keeps any text as it was written', () => {
    const text = fc.string({ unit: 'grapheme', minLength: 1 }).filter((one) => /\S/.test(one));
    fc.assert(
      fc.property(text, text, (title, note) => {
        expect(read(toYaml({ title, story: { note } }))).toEqual({ title, story: { note } });
      }),
      SEEDED,
    );
  });
});

describe('a story in the description', () => {
  const describing = (block) =>
    readCardEdit({ fields: { description: `Intro.\r\n\r\n\`\`\`YAML\r\n${block}\`\`\`\r\nMore.` } });

  test('is taken from the first yaml block', () => {
    expect(describing(toYaml({ story: STORY })).describedStory).toEqual(STORY);
  });

  test('reports a fault by its line in the description', () => {
    expect(describing('story:\n  version: one\n').message).toBe(
      'description:5:3: story.version must be a whole number',
    );
  });

  test('is not looked for in YAML that is about something else', () => {
    expect(describing('server: [unclosed\n')).toEqual({ description: expect.stringContaining('server: [unclosed') });
  });
});

describe('a workflow', () => {
  test('with no specialists learns from its gates what each lane writes', () => {
    const { lanes } = workflowOf(DEFAULT_WORKFLOW.replace(/ +specialist: .*\n/g, ''));

    expect(lanes.map(({ writes }) => writes.join())).toEqual(['story', 'plan', 'report', 'review', '', '']);
    expect(lanes.filter(({ builds }) => builds).map(({ id }) => id)).toEqual(['dev']);
  });

  test('enforces a limit even where it does not list wip', () => {
    expect(workflowOf('id: w\nlanes: [{id: a}, {id: b, wip_limit: 1}]').lane('b').entry).toEqual(['wip']);
  });

  test.each([
    ['- id: a\n- id: b\n  entry: [tests]', 'workflow.yaml:5:11: lanes[1].entry[0] must be one of: story, plan'],
    ['- id: a\n- id: a', 'workflow.yaml:4:3: lanes[1].id is already the id of another lane'],
    [
      '- id: a\n  specialist: wizard\n- id: b',
      'workflow.yaml:4:3: lanes[0].specialist must be one of: backlog-refiner',
    ],
    ['- id: a\n  entry: [story]\n- id: b', 'lanes[0].entry cannot be set on the first lane'],
    ['- id: a\n- id: b\n  exit: [review]', 'lanes[1].exit cannot be set on the last lane'],
    ['- id: a\n  specialist: dev-executor\n  exit: [review]\n- id: b', 'lanes[0] cannot be left'],
    ['- id: a\n- id: b\n  holding: true', 'needs at least 2 lanes that are not holding lanes'],
  ])('that could not be enforced is refused: %j', (lanes, message) => {
    expect(workflowOf(`id: w\nlanes:\n${lanes}`).message).toContain(message);
  });
});

test('no text can close the fence that a brief puts round it', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('`', '\n', 'a') }), (text) => {
      const [fence, ...rest] = fenced(text).split('\n');
      expect(rest.filter((line) => line.includes(fence))).toEqual([fence]);
    }),
    SEEDED,
  );
});
