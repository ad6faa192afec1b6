import { setTimeout as delay } from 'node:timers/promises';
import { BLOWS, planBlows } from './blows.js';
import { RUN_SLOTS } from './board.js';
import { Random } from './random.js';
import { within } from './wait.js';

/** How many cards are unfinished at a time. It is more than the board's run slots, so that some always queue. */
const IN_PLAY = RUN_SLOTS + 2;
const STUCK_SECONDS = 120;
const MAX_RETRIES = 3;

/** The product's own caps: how many restarts under a run, and how many failed runs in a lane, make it ask. */
const CAPS = { restarts: 6, failures: 4 };

const latest = (what) => `(SELECT max(at) FROM "Event" WHERE "cardId" = "Card".id AND ${what})`;
const CARDS = `SELECT id, number, lane, progress, ${latest("type = 'moved'")} AS "movedAt",
  ${latest("type = 'evidence_recorded' AND data->'evidence'->>'kind' = 'fitness'")} AS "checkedAt"
  FROM "Card" ORDER BY number`;

const isFinished = ({ lane, progress: { delivery, run, due, attention } }) =>
  lane === 'done' && delivery?.landing && !run && !due && !attention;

/** A card that waits for another goes on by itself. */
const asksPerson = ({ progress: { attention } }) => attention && attention.reason !== 'dependencies';

/** Feeds the board with cards and comments, and deals the blows, until every card is finished or none moves. */
export class Storm {
  #cards = [];
  #isOver = false;
  /** For each card, how many times something that it could feel was hit. */
  #hits = new Map();
  #retries = new Map();
  #adding = Promise.resolve();

  constructor(parts, options) {
    Object.assign(this, parts, { options, plan: planBlows(new Random(options.seed), options) });
  }

  async run() {
    const loops = [this.#feed(), this.#comment(), this.#strike()];
    await Promise.all(loops.map((loop) => loop.catch((error) => this.#abandon(error.stack))));
  }

  get #unfinished() {
    return this.#cards.filter((card) => !isFinished(card));
  }

  get #finished() {
    return this.#cards.length - this.#unfinished.length;
  }

  async #look() {
    this.#cards = await this.target.sql(CARDS);
  }

  #abandon(why) {
    this.report.violation('done', why);
    this.#isOver = true;
  }

  /** In turn, and counted in the database, since a card whose creation went unanswered may exist. */
  #addCard(most) {
    return (this.#adding = this.#adding.then(async () => {
      await this.#look();
      if (this.#cards.length < most) await this.writer.addCard();
    }));
  }

  async #feed() {
    let last = { state: '', at: 0 };
    while (!this.#isOver) {
      await this.#look();
      // Cards are held back while blows are overdue, or the last blows would find nothing going on.
      const allowed = Math.min(this.#finished, this.plan[0]?.afterCards ?? Infinity) + IN_PLAY;
      const most = Math.min(allowed, this.options.cards);
      if (this.#cards.length < most) await this.#addCard(most);
      for (const card of this.#cards.filter(asksPerson)) await this.#attend(card);

      const state = `${this.plan.length} ${this.#finished} ${this.#cards.map(({ lane }) => lane)}`;
      if (state !== last.state) last = { state, at: performance.now() };
      if (performance.now() - last.at > STUCK_SECONDS * 1000) this.#abandon(`No card moved for ${STUCK_SECONDS} s.`);
      this.#isOver ||= this.plan.length === 0 && this.#unfinished.length === 0 && this.#finished >= this.options.cards;
      await delay(300);
    }
  }

  /** A card may ask for a person only if it has used up a cap, and was really hit that often. */
  async #attend({ id, lane, progress: { attention, restarts, failures } }) {
    const retries = this.#retries.get(id) ?? 0;
    if (retries === MAX_RETRIES || !(await this.writer.retry(id))) return;
    const hits = this.#hits.get(id) ?? 0;
    const isFair =
      (attention.reason === 'cap' && Math.min(hits, restarts) >= CAPS.restarts) ||
      (attention.reason === 'run_failed' && Math.min(hits, failures.length) >= CAPS.failures);
    this.#hits.delete(id);
    if (isFair) return void this.report.capsReached++;
    this.#retries.set(id, retries + 1);
    this.report.violation('done', `${id} asked for a person in ${lane} (${attention.reason}): ${attention.message}`);
  }

  /** Only on every other card, since a comment would rouse a card that the server had forgotten. */
  async #comment() {
    const random = new Random(`${this.options.seed} comments`);
    while (!this.#isOver) {
      const card = random.pick(this.#unfinished.filter(({ number }) => number % 2 === 1));
      if (card) await this.writer.comment(card.id);
      await delay(random.below(400));
    }
  }

  async #strike() {
    while (this.plan.length > 0) {
      const [blow] = this.plan;
      const random = new Random(`${this.options.seed} blow ${this.plan.length}`);
      await within(Infinity, () => this.#isOver || this.#finished >= blow.afterCards);
      if (this.#isOver) return;
      await delay(random.below(2000));
      // Even the shortest run must catch an agent with work that it has not committed.
      if (this.drafts.count === 0) await within(10, () => this.#noteDrafts() > 0, 200);
      // One that finds nothing to hit is tried once more, and then the server is killed in its place.
      for (const attempt of [blow, blow, BLOWS[0]]) if (await this.#deal(attempt, random)) break;
      this.plan.shift();
    }
  }

  #noteDrafts() {
    this.drafts.note(this.#unfinished.filter(({ lane }) => lane === 'dev').map(({ id }) => id));
    return this.drafts.count;
  }

  async #deal({ name, strike, kills = 1 }, random) {
    const { target, report } = this;
    await this.#look();
    const busy = this.#unfinished.filter(({ progress }) => progress.run?.state === 'running' || progress.request);
    this.#noteDrafts();
    target.note(`== ${name}`);
    // A blow that needs a job to hit gets a new card, even if that is one more than was asked for.
    const hit = await strike({ target, random, makeChange: () => this.#addCard(Infinity) });
    const struckAt = Date.now();

    const victims = (typeof hit === 'string' ? [{ id: hit }] : this.#unfinished).map(({ id }) => id);
    for (const id of victims) this.#hits.set(id, (this.#hits.get(id) ?? 0) + kills);
    const seconds = await this.#awaitWork(name, struckAt, typeof hit === 'string' ? [hit] : busy.map(({ id }) => id));
    report.blow({ name, hit: Boolean(hit), seconds, finished: this.#finished });
    return hit;
  }

  /** It has a new agent, has moved, or waits its turn for a run slot or for checks that are seen to be working. */
  #hasGoneOn(card, since) {
    const { run, request, attention } = card.progress;
    if (this.witness.arrivals.get(card.id) > since || card.movedAt > since || isFinished(card) || attention)
      return true;
    if (request) return this.#cards.some(({ checkedAt }) => checkedAt > since);
    const working = this.#cards.filter(({ progress }) => progress.run?.state === 'running');
    return run?.state === 'queued' && working.length === RUN_SLOTS;
  }

  /** Returns how long it took until the server was ready, and every card that was being worked had gone on. */
  async #awaitWork(name, since, cardIds) {
    const goesOn = (card) => this.#hasGoneOn(card, since);
    const idle = () => this.#cards.filter((card) => cardIds.includes(card.id) && !goesOn(card)).map(({ id }) => id);
    // The server needs a moment to notice that Postgres has died.
    await delay(200);
    const { patience } = this.options;
    if (!(await within(patience, async () => idle().length === 0 && this.target.isReady(), 100))) {
      const what = idle().join(', ') || 'the server';
      this.report.violation('resume', `${patience} s after "${name}", ${what} had not gone on.`);
    }
    const seconds = (Date.now() - since) / 1000;
    if (!(await within(STUCK_SECONDS, () => this.target.isReady()))) this.#abandon('The server did not come back.');
    return seconds;
  }
}
