import { describeTool } from '../../src/api/mcp/tools.js';
import { briefFor } from '../../src/protocol/brief.js';
import { GATES } from '../../src/protocol/gates/gates.js';
import { SPECIALISTS, workflowOf } from '../support/catalog.js';
import { DEFAULT_WORKFLOW } from '../support/sample.js';
import { World } from './world.js';

const WORKPLACE = {
  branch: 'sluice/T-1',
  baseBranch: 'main',
  baseCommit: 'a'.repeat(40),
  checks: ['npm test'],
  comments: [],
};

const briefIn = (lane, workflow = workflowOf(), run = null) =>
  briefFor({ ...new World().card, lane, run }, workflow, WORKPLACE);
const gatesStatedIn = (brief) => Object.keys(GATES).filter((name) => brief.includes(`- ${name}: ${GATES[name].rule}`));

test.each([
  ['backlog', ['story']],
  ['todo', ['plan', 'dependencies', 'wip']],
  ['dev', ['committed', 'report', 'scope', 'fitness', 'criteria']],
  ['review', ['committed', 'scope', 'fitness', 'criteria', 'artifacts', 'review', 'approval']],
  ['done', []],
])('the brief in %s states the gates %j', (lane, gates) => {
  expect(gatesStatedIn(briefIn(lane))).toEqual(gates);
});

test('a brief follows the workflow when its gates and lanes change', () => {
  const changed = DEFAULT_WORKFLOW.replace('exit: [committed, report, scope]', 'exit: [committed]').replace(
    'id: review',
    'id: qa',
  );
  const brief = briefIn('dev', workflowOf(changed));

  expect(gatesStatedIn(brief)).toEqual(['committed', 'fitness', 'criteria']);
  expect(brief).toContain('targetColumnId "qa"');
});

test.each(['todo', 'dev', 'review'])('lessons fill the brief in %s, and keep it under 4 KB', (lane) => {
  const lessons = Array.from({ length: 200 }, (_, n) => `Lesson ${n}.`);
  const notes = { lessons, invitesLesson: true, neighbours: [] };
  const brief = briefFor({ ...new World().card, lane }, workflowOf(), { ...WORKPLACE, notes });

  expect(brief).toContain('- Lesson 20.');
  expect(Buffer.byteLength(brief)).toBeLessThan(4096);

  const longest = { ...notes, lessons: ['x'.repeat(400)] };
  const other = briefFor({ ...new World().card, lane }, workflowOf(), { ...WORKPLACE, notes: longest });
  expect(other).toContain(longest.lessons[0]);
  expect(Buffer.byteLength(other)).toBeLessThan(4096);
});

describe.each([...SPECIALISTS.values()])('$id', (specialist) => {
  test('reads under 6 KB of tools', () => {
    const tools = specialist.tools.map((name) => describeTool(name, specialist));
    expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThan(6000);
  });

  test('reads under 4 KB of brief, besides the card', () => {
    const workflows = [workflowOf(), workflowOf().withLast(specialist.id, 'done-reporter')];
    const isPlayed = (lane) => lane.specialists.includes(specialist);
    const workflow = workflows.find(({ lanes }) => lanes.some(isPlayed));
    const brief = briefIn(workflow.lanes.find(isPlayed).id, workflow, { specialist: specialist.id });
    expect(Buffer.byteLength(brief)).toBeLessThan(4000);
  });
});
