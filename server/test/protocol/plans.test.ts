import { changesBetween } from '../../src/app/cards/plan-diff.js';
import { SYSTEM } from '../../src/protocol/actor.js';
import { briefFor } from '../../src/protocol/brief.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { editCard } from '../../src/protocol/commands/edit.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { approveAsked, approvePlan, returnPlan } from '../../src/protocol/commands/plan.command.js';
import { GATES } from '../../src/protocol/gates/gates.js';
import { needsPerson } from '../../src/protocol/inbox.js';
import { digestsOf } from '../../src/protocol/planning.js';
import { withPlanApproval } from '../../src/protocol/workflows/plan-approval.js';
import { workflowOf } from '../support/catalog.js';
import { DEFAULT_WORKFLOW, PLAN, STORY } from '../support/sample.js';
import { actor, slotFor, turnEnd, World } from './world.js';

const [lead, peer] = [actor('lead', 'member'), actor('peer', 'member')];
const GATED = DEFAULT_WORKFLOW.replace('exit: [plan]', 'exit: [plan, plan_approval]');
const OTHER_PLAN = { ...PLAN, approach: 'Round once, at the end.' };

const gateOf = ({ card }) => GATES.plan_approval.judge({ card });

function settle(world) {
  while (world.card.due) world.submit(SYSTEM, advanceCard);
  return world;
}

const asking = (yaml = GATED) =>
  settle(new World({ workflow: workflowOf(yaml), manual: false, fields: { story: STORY, plan: PLAN } }));

function startRun(world) {
  const { id, holder } = world.card.run;
  world.submit(SYSTEM, slotFor(id));
  return { ...holder, boardKey: 'T', cardId: 'T-1' };
}

test('a planned card asks a person, holds no run, and goes on by itself once approved', () => {
  const world = settle(new World({ workflow: workflowOf(GATED), manual: false, fields: { story: STORY } }));
  const planner = startRun(world);
  world.edit(planner, { plan: PLAN });
  expect(world.submit(SYSTEM, turnEnd(planner.id))).toEqual({ do: 'stop' });
  expect(world.card).toMatchObject({ lane: 'todo', run: null, attention: { reason: 'plan_approval' } });
  expect(needsPerson(world.card.attention)).toBe(true);
  expect(world.submit(lead, moveCard({ to: 'dev' }))).toBeRefusedBy('plan_approval', 'missing');

  expect(world.submit(lead, approveAsked())).toBeUndefined();
  expect(settle(world).card).toMatchObject({ lane: 'dev', attention: null });
  const { event } = world.log.find(({ event }) => event.type === 'plan_approved');
  expect(event).toMatchObject({ revision: 2, digests: digestsOf({ story: STORY, plan: PLAN }) });
});

test.each(['agent', 'run', 'viewer', 'ci', 'system'])('the role %s has no say', (role) => {
  const world = asking();
  for (const command of [approvePlan(1), approveAsked(), returnPlan('No.')]) {
    expect(world.submit(actor('other', role), command).code).toBe('forbidden');
  }
  expect(gateOf(world).state).toBe('missing');
});

test('any later edit makes it stale, even one that is undone, and other changes do not', () => {
  const world = asking();
  world.submit(lead, approvePlan(1));
  world.edit(peer, { title: 'Reworded', comment: 'Fine.', plan: structuredClone(PLAN) });
  expect(gateOf(world).state).toBe('met');

  world.edit(lead, { plan: OTHER_PLAN });
  world.edit(lead, { plan: PLAN });
  expect(gateOf(world).state).toBe('stale');
  expect(settle(world).card).toMatchObject({ lane: 'todo', attention: { reason: 'plan_approval' } });
});

test('an approved plan does not follow its card to another repository', () => {
  for (const more of [{}, { plan: OTHER_PLAN }]) {
    const world = asking();
    world.board.repositoryNames.push('site');
    world.submit(lead, approvePlan());
    expect(world.edit(peer, { repository: 'site', ...more })).toBeUndefined();
    expect(settle(world).card).toMatchObject({ lane: 'todo', attention: { reason: 'plan_approval' } });
    expect(world.card.planning.revision).toBe(2);
  }

  const world = asking();
  world.board.repositoryNames.push('site');
  world.submit(lead, approvePlan(1, editCard({ repository: 'site' })));
  expect(settle(world).card).toMatchObject({ lane: 'dev', repository: 'site' });
});

test('nobody approves a revision that they have not seen', () => {
  const world = asking();
  world.edit(peer, { story: { ...STORY, user_value: 'More.' } });
  expect(world.submit(lead, approvePlan(1)).message).toContain('at revision 2, not 1');
  expect(world.submit(lead, approveAsked()).message).toContain('Someone else has edited the plan');
  expect(world.submit(lead, returnPlan('No.', 1)).code).toBe('conflict');
  expect(world.submit(peer, approveAsked())).toBeUndefined();
});

test('an approval meant for the plan is never taken for a commit', () => {
  const world = asking();
  world.commit('green');
  expect(world.submit(lead, approveAsked(null, true)).message).toContain('nothing to land');
  world.submit(lead, approveAsked());
  settle(world);
  expect(world.submit(peer, approveAsked()).message).toContain('To approve a commit, name it');
  expect(world.submit(peer, approvePlan(1)).message).toContain('needs no approval of the plan');
  expect(world.evidence).toEqual([]);
});

test('editing and approving is one step, which saves nothing if the result is unsound', () => {
  const world = asking();
  const broken = editCard({ plan: { ...PLAN, risks: [] } });
  expect(world.submit(lead, approvePlan(1, broken)).message).toContain('risks needs at least 1 item');
  expect(world.card.planning).toEqual({ revision: 1 });

  world.submit(lead, approvePlan(1, editCard({ plan: OTHER_PLAN })));
  expect(gateOf(world).message).toBe('lead approved revision 2.');
  expect(settle(world).card).toMatchObject({ lane: 'dev', sections: { plan: OTHER_PLAN } });
});

test('the planner reads a request for changes, and only a new revision answers it', () => {
  const world = asking();
  expect(world.submit(lead, returnPlan(' ')).code).toBe('invalid');
  world.submit(lead, returnPlan('Round only once.', 1));
  const workplace = { baseCommit: 'c0', checks: [], comments: [] };
  expect(briefFor(world.card, world.board.workflow, workplace)).toMatch(/lead read revision 1[^]*Round only once/);

  const planner = startRun(world);
  world.edit(planner, { plan: PLAN });
  expect(world.submit(SYSTEM, turnEnd(planner.id)).text).toContain('asked for changes to revision 1');
  world.edit(planner, { plan: OTHER_PLAN });
  world.submit(SYSTEM, turnEnd(planner.id));
  expect(world.card).toMatchObject({ run: null, planning: { revision: 2 }, attention: { reason: 'plan_approval' } });
  expect(world.submit(lead, approveAsked())).toBeUndefined();
});

test('a lane with no specialist asks by itself, and returns the card to the lane that plans', () => {
  const world = asking(DEFAULT_WORKFLOW.replace('  - id: dev', '  - id: sign\n    exit: [plan_approval]\n  - id: dev'));
  expect(world.card).toMatchObject({ lane: 'sign', attention: { reason: 'plan_approval' } });
  world.submit(lead, returnPlan('Shorter.'));
  expect(world.card).toMatchObject({ lane: 'todo', run: { specialist: 'todo-orchestrator' } });
});

test('a request for changes stays as a comment if the card has no way back to the planner', () => {
  const ready = '  - { id: ready, exit: [plan_approval], moves: [dev] }\n  - id: dev';
  const world = asking(DEFAULT_WORKFLOW.replace('  - id: dev', ready));
  expect(world.submit(lead, returnPlan('Round once.'))).toBeUndefined();
  expect(world.card.lane).toBe('ready');
  expect(gateOf(world)).toMatchObject({ state: 'failed', message: expect.stringContaining('Round once.') });
});

test('a card with nothing to approve, and no lane to write it, says so', () => {
  const yaml = 'id: w\nlanes: [{id: ideas}, {id: dev, specialist: dev-executor, exit: [committed]}, {id: done}]';
  const workflow = withPlanApproval(workflowOf(yaml), { plan_approval: true });
  expect(settle(new World({ workflow, manual: false })).card.attention).toMatchObject({
    reason: 'gate',
    message: expect.stringContaining('a story or a plan'),
  });
});

test('it asks while the next lane is full, so that the card need not wait twice', () => {
  const workflow = workflowOf(GATED.replace('name: Dev', 'name: Dev\n    wip_limit: 1'));
  const world = new World({ workflow, manual: false, fields: { story: STORY, plan: PLAN } });
  world.occupancy = 1;
  expect(settle(world).card.attention.reason).toBe('plan_approval');
  world.submit(lead, approveAsked());
  expect(settle(world).card.attention.reason).toBe('wip');
});

test("the board's setting guards only the way into the lane where code is written", () => {
  const guarded = (settings) =>
    withPlanApproval(workflowOf(), settings).lanes.flatMap(({ id, entry }) =>
      entry.includes('plan_approval') ? id : [],
    );
  expect([guarded({}), guarded({ plan_approval: true })]).toEqual([[], ['dev']]);
});

test('a diff names only the sections that differ, and a vast one is told as a rewrite', () => {
  const [change, ...others] = changesBetween({ story: STORY, plan: PLAN }, { story: STORY, plan: OTHER_PLAN });
  expect([change.section, others]).toEqual(['plan', []]);
  expect(change.hunks[0].text.match(/^[-+].*/gm)).toEqual(['+approach: Round once, at the end.']);

  const steps = (word) => ({ plan: Array.from({ length: 600 }, (_, index) => `${word} ${index}`) });
  expect(changesBetween(steps('old'), steps('new'))[0].hunks).toMatchObject([{ oldLines: 600, newLines: 600 }]);
});
