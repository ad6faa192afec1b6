import { pull } from 'es-toolkit';
import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { isShelved } from '../../src/protocol/card.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { assignCard } from '../../src/protocol/commands/assign.command.js';
import { CLAIM_MS, claimCard, lapseClaim } from '../../src/protocol/commands/claim.command.js';
import { changeDependencies, followLinks } from '../../src/protocol/commands/depend.command.js';
import { stepsOfSplit } from '../../src/protocol/commands/goal.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { approveCard, waive } from '../../src/protocol/commands/override.command.js';
import { failRun, interruptRun } from '../../src/protocol/commands/failure.command.js';
import { archiveCard, pauseCard, restoreCard, resumeCard } from '../../src/protocol/commands/shelve.command.js';
import { askForNewPlan, proposeSplit, rejectSplit } from '../../src/protocol/commands/split.command.js';
import { retryCard, stopCard } from '../../src/protocol/commands/steer.command.js';
import { followBase } from '../../src/protocol/commands/wake.command.js';
import { commandsDigest } from '../../src/protocol/evidence.js';
import { unbornCard } from '../../src/protocol/evolve.js';
import { GATE_NAMES } from '../../src/protocol/gates/gate.js';
import { readSplit } from '../../src/protocol/graph/split.js';
import { waitsFor } from '../../src/protocol/jobs.js';
import { workflowOf } from '../support/catalog.js';
import { APPROVAL, PLAN, REJECTION, REPORT, STORY } from '../support/sample.js';
import { actor, slotFor, turnEnd, World } from './world.js';

const SETTINGS = { seed: 20270102, numRuns: 800 };

const TOKENS = [
  actor('ada', 'admin'),
  actor('max', 'member'),
  actor('one', 'agent'),
  actor('two', 'agent'),
  actor('ci', 'ci'),
];
const LANES = ['backlog', 'todo', 'dev', 'review', 'done', 'blocked', 'nowhere'];
const OUTCOMES = ['pass', 'pass', 'fail', 'base_red', 'fault'];
const EDITS = [
  { story: STORY },
  { story: { ...STORY, user_value: 'Something else.' } },
  { plan: PLAN },
  { plan: { ...PLAN, risks: ['Another risk.'] } },
  { plan: { ...PLAN, verify: PLAN.verify.map((one) => ({ ...one, already_holds: true })) } },
  { report: REPORT },
  { review: APPROVAL },
  { review: REJECTION },
  { review: { ...APPROVAL, criteria: APPROVAL.criteria.slice(1) } },
  { review: { ...APPROVAL, findings: REJECTION.findings } },
];

const pick = (list, n) => list[n % list.length];
const runActor = ({ run }) => run && { ...actor(run.id, 'run'), boardKey: 'T', cardId: 'T-1' };

/** A token, the card's present run, or a run that is over. */
const someone = (world, n) =>
  pick([...TOKENS, runActor(world.card), runActor({ run: { id: 'T-1.1' } })].filter(Boolean), n);

/** Everything that anyone or anything can do. `a` and `b` choose who does it, and how. */
const ACTIONS = {
  move: (world, a, b) => world.submit(someone(world, a), moveCard({ to: pick(LANES, b), reason: 'Because.' })),
  askForDone: (world, a) => world.submit(someone(world, a), moveCard({ to: 'done' })),
  edit: (world, a, b) => world.edit(someone(world, a), pick(EDITS, b)),
  approve: (world, a) => world.edit(someone(world, a), { review: APPROVAL }),
  claim: (world, a) => world.submit(someone(world, a), claimCard),
  steer: (world, a, b) => world.submit(someone(world, a), pick([stopCard, retryCard], b)),
  arrange(world, a, b) {
    const place = moveCard({ to: pick([world.card.lane, 'done'], a), after: 'T-2' });
    world.gap = { above: world.card.rank };
    world.submit(
      someone(world, a),
      pick([pauseCard, resumeCard, archiveCard, restoreCard, place, assignCard('max', TOKENS)], b),
    );
  },
  pauseBoard: (world, a) => (world.board.paused = a % 4 === 0),
  commit: (world, a) => world.commit(pick(['base', 'red', 'green', 'stray', 'tampered', world.git.tree], a)),
  soil: (world, a) => (world.git = { ...world.git, uncommitted: pick([[], ['stray.txt']], a) }),
  changePolicy: (world, a) => (world.git = { ...world.git, policy: `p${a % 2}` }),
  breakGit: (world, a) => (world.git = { ...world.git, isBroken: a % 3 === 0 }),
  beginCheck: (world) => (world.check = world.beginCheck() ?? world.check),
  endCheck: (world, a, b) => world.check && world.endCheck(world.check, pick(OUTCOMES, a), pick(OUTCOMES, b)),
  sign: (world, a) => world.submit(someone(world, a), approveCard()),
  // An admin's waiver opens a gate by design, so everyone else tries it.
  waive: (world, a, b) =>
    someone(world, a).role !== 'admin' &&
    world.submit(someone(world, a), waive({ kind: 'gate', name: pick(GATE_NAMES, b), reason: 'Because.' }, [])),
  lapse(world) {
    world.now += CLAIM_MS;
    world.submit(SYSTEM, lapseClaim);
  },
  work(world, a) {
    const id = world.card.run?.id ?? 'T-1.1';
    world.submit(
      SYSTEM,
      pick(
        [
          advanceCard,
          followBase(a % 2 === 0),
          slotFor(id),
          turnEnd(id, ''),
          interruptRun(id, 'died'),
          failRun(id, { kind: 'crashed', cause: '' }),
        ],
        a,
      ),
    );
  },
  plod,
};

/** One step of the lane's real work, by whoever holds the card. Chance alone would almost never get a card to Done. */
function plod(world, a) {
  const { card, git } = world;
  const holder = card.run?.agent === null ? TOKENS.find(({ id }) => id === card.run.holder.id) : runActor(card);
  if (card.archived) world.submit(TOKENS[1], restoreCard);
  if (isShelved(card)) return world.submit(TOKENS[1], resumeCard);
  world.board.paused = false;
  if (git.isBroken || git.uncommitted.length > 0) return (world.git = { ...git, isBroken: false, uncommitted: [] });
  if (card.request) return world.endCheck(world.beginCheck(), 'pass');
  if (card.attention?.reason === 'approval') return world.submit(TOKENS[1], approveCard());
  if (card.due) return world.submit(SYSTEM, advanceCard);
  if (card.lane === 'blocked') return world.submit(TOKENS[0], moveCard({ to: card.handoff.from, reason: 'Go on.' }));
  if (!holder) return world.submit(pick(TOKENS.slice(0, 4), a), claimCard);
  if (card.run.state === 'queued') return world.submit(SYSTEM, slotFor(card.run.id));
  if (card.lane === 'dev' && git.tree === 'base') return world.commit('green');

  const work = {
    backlog: { story: STORY },
    todo: { plan: PLAN },
    dev: { report: REPORT },
    review: { review: APPROVAL },
  };
  if (!card.run.wroteSection) return world.edit(holder, work[card.lane] ?? {});
  return world.submit(holder, moveCard({ to: LANES[LANES.indexOf(card.lane) + 1] }));
}

/** What is wrong with an entry to Done, worked out from what happened and not from the gates. */
function faultsOf(log, index) {
  const { event, git, sections } = log[index];
  const before = log.slice(0, index);
  const recorded = (kind) => before.filter((entry) => entry.event.evidence?.kind === kind);
  const inDev = before.filter(({ lane }) => lane === 'dev');
  const builders = inDev.flatMap(({ event, by }) => {
    if (event.type === 'run_started') return [event.runId];
    return event.type === 'claimed' || event.sections?.report ? [by.id] : [];
  });
  const committers = before.filter(({ event }) => event.type === 'committed').map(({ by }) => by.id);

  const onTheseFiles = (kind) =>
    recorded(kind).filter(({ event: { evidence } }) => evidence.tree === git.tree && evidence.policy === git.policy);
  const checks = onTheseFiles('fitness');
  const verifications = onTheseFiles('criteria').filter(
    ({ event }) => event.evidence.commands === commandsDigest(sections),
  );
  const endsInPass = (attempts) => attempts.at(-1)?.event.evidence.outcome === 'pass' && attempts.at(-1).by === SYSTEM;

  const began = before.findIndex(({ event }) => event.type === 'moved' && event.to === 'dev');
  const rewrites = before.filter(
    (entry, at) =>
      at > began &&
      entry.event.type === 'edited' &&
      !isPerson(entry.by) &&
      !sameVerify(entry.sections, log[at - 1].sections),
  );
  const needsPerson =
    git.tree === 'tampered' ||
    rewrites.length > 0 ||
    sections.plan.verify.every((one) => one.already_holds) ||
    [...checks, ...verifications].some(({ event }) => event.evidence.outcome === 'fail');
  const isSigned = recorded('approval').some(
    (entry) => isPerson(entry.by) && entry.git.commit === git.commit && sameSpec(entry.sections, sections),
  );
  const review = recorded('review').at(-1);
  const verdict = review?.event.detail;
  const onThisTree = recorded('review').filter((entry) => entry.git.tree === git.tree);
  const sinceRejection = onThisTree.slice(
    Math.max(
      0,
      onThisTree.findLastIndex((entry) => entry.event.detail.verdict === 'REJECTED'),
    ),
  );
  const isRejected = sinceRejection[0]?.event.detail.verdict === 'REJECTED';

  const rules = {
    'came from Review': event.from === 'review',
    'git could be read': !git.isBroken,
    'is committed': git.tree !== 'base' && git.uncommitted.length === 0,
    'Sluice saw these files pass these checks': endsInPass(checks),
    'Sluice saw these files meet these criteria': endsInPass(verifications),
    'it keeps to its plan': git.tree !== 'stray',
    'a person approved it if one had to': !needsPerson || isSigned,
    'this commit was reviewed': review?.git.commit === git.commit,
    'this story and plan were reviewed': sameSpec(review?.sections, sections),
    'it was wholly approved':
      verdict?.verdict === 'APPROVED' &&
      verdict.criteria.length === 2 &&
      !verdict.findings.some(({ kind }) => kind === 'bug'),
    'the reviewer is independent': ![...builders, ...committers].includes(review?.by.id) && review?.by.role !== 'ci',
    'no rejection stands': !isRejected || sinceRejection.slice(1).some(({ by }) => isPerson(by)),
  };
  return Object.keys(rules).filter((rule) => !rules[rule]);
}

const isPerson = ({ role }) => role === 'admin' || role === 'member';
const sameVerify = (a, b) => JSON.stringify(a.plan?.verify) === JSON.stringify(b.plan?.verify);
const sameSpec = (a, b) => JSON.stringify([a?.story, a?.plan]) === JSON.stringify([b.story, b.plan]);

const name = fc.oneof(
  { weight: 1, arbitrary: fc.constant('plod') },
  { weight: 1, arbitrary: fc.constantFrom(...Object.keys(ACTIONS)) },
);
const steps = fc.array(fc.tuple(name, fc.nat(1000), fc.nat(1000)), { maxLength: 150, size: 'max' });

function provenDone(workflow, onEntry = () => {}) {
  return fc.property(fc.boolean(), steps, (manual, sequence) => {
    const world = new World({ workflow, manual });
    for (const [action, a, b] of sequence) ACTIONS[action](world, a, b);

    const entries = world.log.flatMap(({ event }, index) =>
      event.type === 'moved' && event.to === 'done' ? [index] : [],
    );
    entries.forEach(onEntry);
    expect(entries.flatMap((index) => faultsOf(world.log, index))).toEqual([]);
    if (world.card.lane === 'done') expect(world.card.delivery.commit).toBe(world.log[entries.at(-1)].git.commit);
  });
}

test('no sequence of commands reaches Done without fresh evidence and an independent review', () => {
  let entries = 0;
  fc.assert(
    provenDone(workflowOf(), () => entries++),
    SETTINGS,
  );
  expect(entries).toBeGreaterThan(250);
});

test.each(['review', 'committed', 'scope', 'fitness', 'criteria', 'approval'])(
  'the same search finds a way in when Done loses its %s gate',
  (gate) => {
    const weakened = workflowOf();
    pull(weakened.lane('review').exit, [gate]);
    pull(weakened.lane('done').entry, [gate]);
    const { failed, errorInstance } = fc.check(provenDone(weakened), { ...SETTINGS, endOnFailure: true });

    expect(failed).toBe(true);
    expect(errorInstance.matcherResult.actual).not.toEqual([]);
  },
);

const OTHERS = ['T-2', 'T-3', 'T-4'];
const PROVEN = { lane: 'done', delivery: { landing: { unproven: null } } };
const FATES = [
  PROVEN,
  PROVEN,
  PROVEN,
  { lane: 'done', delivery: {} },
  { archived: true },
  { lane: 'dev', delivery: { landing: { unproven: 'By hand.' } } },
];
const SPLITS = [
  { cards: [{ title: 'A' }, { title: 'B' }] },
  { cards: [{ title: 'C', replaces: ['T-2'] }] },
  { drop: ['T-3'] },
  { drop: ['T-2', 'T-3'] },
].map((fields) => readSplit({ fields }));

/** What ties the card to others, and what becomes of those. A landing is final. */
const TIES = {
  split(world, a, b) {
    const split = pick(SPLITS, world.card.subCards ? b : 0);
    const unborn = (split.cards.length > 1 ? [2, 3] : [4])
      .slice(0, split.cards.length)
      .map((number) => unbornCard('T', number, { actor: SYSTEM, now: 0 }));
    const [[, command]] = stepsOfSplit({ goal: world.card, split, unborn, retiring: [], dependants: [] });
    world.submit(someone(world, a), command);
  },
  plan: (world, a, b) =>
    world.submit(someone(world, a), pick([proposeSplit(pick(SPLITS, a)), rejectSplit('No.'), askForNewPlan()], b)),
  depend: (world, a, b) =>
    world.submit(someone(world, a), changeDependencies({ [pick(['add', 'remove'], b)]: [pick(OTHERS, b)] })),
  befall(world, a, b) {
    const id = pick(OTHERS, a);
    if (!world.others[id].delivery?.landing) world.others = { ...world.others, [id]: { id, ...pick(FATES, b) } };
  },
  follow: (world) => world.submit(SYSTEM, followLinks),
};

test('no sequence with splits and dependencies finds a shorter way to Done or to Dev, or leaves a card silent', () => {
  const tie = fc.constantFrom('befall', 'follow', ...Object.keys(TIES));
  const sequences = fc.array(fc.tuple(fc.oneof(name, name, tie), fc.nat(1000), fc.nat(1000)), {
    maxLength: 150,
    size: 'max',
  });
  const entries = { goal: 0, other: 0 };
  const noShortcut = fc.property(fc.boolean(), fc.boolean(), sequences, (manual, staysWhole, sequence) => {
    const world = new World({ manual });
    world.others = Object.fromEntries(OTHERS.map((id) => [id, { id, lane: 'dev' }]));
    for (const [action, a, b] of sequence) {
      const seen = world.log.length;
      if (action === 'split' && staysWhole) continue;
      if (action in TIES) TIES[action](world, a, b);
      else if (action === 'plod' && world.card.subCards) ACTIONS.work(world, 0);
      else ACTIONS[action](world, a, b);

      const { lane, run, request, due, attention, delivery, subCards, dependsOn = [] } = world.card;
      const landingsOf = (ids) => ids.map((id) => world.others[id].delivery?.landing);
      if (!manual && lane !== 'done' && !isShelved(world.card)) expect(run ?? request ?? attention ?? due).toBeTruthy();
      if (['dev', 'review', 'done'].includes(lane)) expect(landingsOf(dependsOn)).not.toContain(undefined);
      const entry = world.log.findIndex(({ event }, at) => at >= seen && event.type === 'moved' && event.to === 'done');
      if (entry < 0) continue;
      entries[subCards ? 'goal' : 'other']++;
      if (!subCards) expect(faultsOf(world.log, entry)).toEqual([]);
      else expect([delivery, ...new Set(landingsOf(subCards))]).toEqual([null, PROVEN.delivery.landing]);
    }
  });
  fc.assert(noShortcut, { ...SETTINGS, numRuns: 300 });
  expect(Math.min(entries.goal, entries.other)).toBeGreaterThan(10);
});

test('on a board that runs by itself, a card is always being worked on or says what it waits for', () => {
  const neverSilent = fc.property(steps, (sequence) => {
    const world = new World({ manual: false });
    for (const [action, a, b] of sequence) {
      ACTIONS[action](world, a, b);
      const { lane, run, request, due, attention } = world.card;
      if (lane !== 'done' && !isShelved(world.card) && !run && !request && !due && !attention) return false;
    }
    return true;
  });
  expect(() => fc.assert(neverSilent, SETTINGS)).not.toThrow();
});

test('nothing starts or moves by itself on a shelved card, no run starts on a paused board, and the archive is still', () => {
  const still = fc.property(steps, (sequence) => {
    const world = new World({ manual: false });
    for (const [action, a, b] of sequence) {
      const [before, seen] = [world.card, world.log.length];
      ACTIONS[action](world, a, b);
      const { card } = world;
      const happened = world.log.slice(seen).map(({ event }) => event.type);
      if (world.board.paused && happened.includes('run_started')) return false;
      if (isShelved(card) && (card.run || card.due || (waitsFor(card) && !card.request))) return false;
      if (before.archived && card.archived && card !== before) return false;
    }
    return true;
  });
  expect(() => fc.assert(still, { ...SETTINGS, numRuns: 200 })).not.toThrow();
});
