// Histories in the shape that the door stores them, at any time and in any number.

const SLUICE = { id: 'sluice', name: 'Sluice', role: 'system' };
const PATH = ['backlog', 'todo', 'dev', 'review', 'done'];

/** Each dimension's weight, and its metrics. */
const DIMENSIONS = { tests: [80, 'unit', 'e2e'], style: [20, 'lint', 'format'] };

function reportOf(dimensions, failing, over) {
  const dimension = (name, weight, results) => {
    const [passed, total] = [results.filter((one) => one.passed).length, results.length];
    return { name, weight, score: (passed / total) * 100, passed, total, hard_gate_failures: [], results };
  };
  const result = (name, passed, output = '') => ({
    name,
    passed,
    state: passed ? 'pass' : 'fail',
    tier: 'fast',
    hard_gate: false,
    duration_ms: 900,
    output,
  });
  const scored = Object.entries(dimensions).map(([name, [weight, ...metrics]]) =>
    dimension(
      name,
      weight,
      metrics.map((metric) => result(metric, !failing.includes(metric), `Ran ${metric}.\n`.repeat(8))),
    ),
  );
  const lengths = over.map((path) => `${path} has 430 lines, over its limit of 400`).join('\n');
  return {
    final_score: scored.reduce((sum, { score, weight }) => sum + (score * weight) / 100, 0),
    dimensions: [...scored, dimension('file_budgets', 0, [result('file_budgets', over.length === 0, lengths)])],
  };
}

/** One card's story. Each step happens at the time that `at` last set, in UTC. */
export class PastCard {
  events = [];
  checks = [];
  runs = [];
  lane = 'backlog';
  archived = false;
  isGoal = false;
  lastLane = 'done';

  constructor(time, title = 'A card') {
    this.title = title;
    this.at(time).tell({ type: 'created', lane: this.lane, heading: { title }, sections: {} });
  }

  at(time) {
    this.now = typeof time === 'string' ? Date.parse(`${time}Z`) : Math.round(time);
    return this;
  }

  tell(event) {
    this.events.push({ ...event, at: this.now });
    return this;
  }

  /** Through each of these lanes in turn. */
  to(...lanes) {
    for (const to of lanes) {
      const from = this.lane;
      const onPath = PATH.indexOf(to) > PATH.indexOf(from) ? 'forward' : 'back';
      const direction = to === 'blocked' ? 'hold' : from === 'blocked' ? 'resume' : onPath;
      this.tell({ type: 'moved', from, to, direction, by: SLUICE, reason: null, gates: [], finishes: to === 'done' });
      this.lane = to;
    }
    return this;
  }

  /** A gate's name stands for its plain refusal. */
  refused(...gates) {
    const unmet = gates
      .map((gate) => (typeof gate === 'string' ? { gate } : gate))
      .map((one) => ({ state: 'failed', message: `${one.gate} is not met.`, remedy: 'Mend it.', ...one }));
    return this.tell({ type: 'move_refused', to: 'next', unmet });
  }

  evidence(kind, commit, outcome, more, detail) {
    const subject = { commit, tree: `tree of ${commit}`, baseTree: 'base', spec: 'spec', policy: 'policy' };
    const evidence = { kind, ...subject, outcome, summary: outcome, output: '', by: SLUICE, at: this.now, ...more };
    this.checks.push({ ...evidence, detail });
    return this.tell({ type: 'evidence_recorded', evidence });
  }

  /** `over` holds the files that are over their budget. */
  checked(commit, { failing = [], over = [], dimensions = DIMENSIONS, ...more } = {}) {
    const report = reportOf(dimensions, failing, over);
    const outcome = report.final_score >= 80 && over.length === 0 ? 'pass' : 'fail';
    return this.evidence('fitness', commit, outcome, { waived: [], ...more }, report);
  }

  verified(commit, command, passes = true, detail = {}) {
    const criteria = [
      { criterion: 'AC1', command, green: { outcome: passes ? 'ok' : 'failed', output: '' }, red: null },
    ];
    return this.evidence('criteria', commit, passes ? 'pass' : 'fail', { commands: command }, { criteria, ...detail });
  }

  faulted(commit) {
    return this.evidence('fitness', commit, 'fault', { waived: [] }, {}).refused({
      gate: 'fitness',
      waitsFor: 'person',
    });
  }

  ran(agent, usd, state = 'finished') {
    this.runs.push({ agent, usd, state, tokens: null, lane: this.lane, at: this.now });
    return this.tell({ type: 'run_started', runId: 'run', holder: SLUICE, agent });
  }

  landed() {
    return this.tell({
      type: 'landed',
      commit: 'landed',
      landing: { commit: 'landed', method: 'squash', by: 'Sluice', at: this.now, unproven: null },
    });
  }

  archive() {
    this.archived = true;
    return this.tell({ type: 'archived' });
  }
}

/** Stores them as the next cards of a board that has a card already, whose other columns they copy. Returns their ids. */
export async function storePast(sluice, { key }, cards) {
  const [{ first }] = await sluice.sql(
    'UPDATE "Board" SET "lastCardNumber" = "lastCardNumber" + $2 WHERE key = $1 RETURNING "lastCardNumber" - $2 + 1 AS first',
    [key, cards.length],
  );
  const rowsOf = (list, row) =>
    JSON.stringify(
      cards.flatMap((card, n) =>
        list(card).map((one, place) => ({ card: `${key}-${first + n}`, number: first + n, ...row(one, place) })),
      ),
    );
  await sluice.sql(
    `WITH cards AS (
       INSERT INTO "Card" (id, "boardKey", number, version, lane, rank, archived, title, description, priority, labels, sections, progress)
       SELECT one.card, "boardKey", one.number, 1, one.lane, left(rank, 12) || lpad(to_hex(one.number), 12, '0'), one.archived, one.title,
         description, priority, labels, sections, progress
       FROM "Card", json_to_recordset($2) AS one (card text, number int, lane text, archived bool, title text) WHERE id = $1 || '-1'
     ), events AS (
       INSERT INTO "Event" ("cardId", version, type, actor, data, at)
       SELECT card, 1, type, $6, data, to_timestamp(at / 1000) FROM json_to_recordset($3) AS one (card text, type text, data json, at numeric)
     ), evidence AS (
       INSERT INTO "Evidence" ("cardId", record, detail)
       SELECT * FROM json_to_recordset($4) AS one (card text, record json, detail json)
     )
     INSERT INTO "Run" (id, "cardId", "boardKey", "cardNumber", lane, agent, holder, state, "holdsSlot", urgency, "tokenHash", usd, "queuedAt", "endedAt")
     SELECT card || '.' || place, card, $1, number, lane, agent, agent, state, false, 2, card || '.' || place, usd, to_timestamp(at / 1000), to_timestamp(at / 1000)
     FROM json_to_recordset($5) AS one (card text, number int, place int, lane text, agent text, state text, usd float8, at numeric)`,
    [
      key,
      rowsOf(
        (card) => [card],
        ({ lane, archived, title }) => ({ lane, archived, title }),
      ),
      rowsOf(
        ({ events }) => events,
        ({ at, ...data }) => ({ type: data.type, data, at }),
      ),
      rowsOf(
        ({ checks }) => checks,
        ({ detail, ...record }) => ({ record, detail }),
      ),
      rowsOf(
        ({ runs }) => runs,
        (run, place) => ({ ...run, place: place + 1 }),
      ),
      JSON.stringify(SLUICE),
    ],
  );
  return cards.map((_, n) => `${key}-${first + n}`);
}
