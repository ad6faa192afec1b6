import { homedir } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { differenceBy, isEqual, maxBy } from 'es-toolkit';
import { LEASE_MS } from '../../protocol/card.js';
import { NO_OFFER, type Offer } from '../../protocol/offer.js';
import { Config } from '../config/config.js';
import { VERSION } from '../config/paths.js';
import { SetupError } from '../config/setup-error.js';
import { Shutdown } from '../config/shutdown.js';
import { IS_PRESENT, ServerLock } from '../database/server-lock.js';
import { KeyedMutex } from '../keyed-mutex.js';
import { log } from '../log.js';
import { Broadcast } from '../queue/broadcast.js';
import { Notices } from './notices.js';

const BEAT_MS = 2_000;

/** When Redis itself goes or comes back, servers do not all notice at once. */
const BEATS_BEFORE_YIELDING = 5;

export interface Node {
  id: string;
  name: string;
  serves: boolean;
  works: boolean;
  leads: boolean;
  state: 'starting' | 'up' | 'draining' | 'left';
  offer: Offer;
  version: string;
  publicUrl: string | null;
  startedAt: Date;
  seenAt: Date;
  /** Its process is connected to the database at this moment. */
  isPresent: boolean;
  /** By the database's clock. */
  silentMs: number;
}

type Standing = Pick<Node, 'state' | 'leads' | 'offer'>;

const ROSTER = `SELECT id, name, serves, works, leads, state, offer, version, "publicUrl", "startedAt", "seenAt",
    extract(epoch FROM now() - "seenAt")::float * 1000 AS "silentMs",
    state <> 'left' AND (id = $1 OR ${IS_PRESENT}) AS "isPresent"
  FROM "Node" ORDER BY name, id`;

/** The servers and workers on this database, this process's place among them, and which of them leads. */
@Injectable()
export class Nodes {
  /** As of the last heartbeat, or the last time that one came, went or changed. */
  all: Node[] = [];
  private readonly turns = new KeyedMutex();
  private readonly looks = new Broadcast<number>();
  private readonly joinedAt = performance.now();
  private standing: Standing = { state: 'starting', leads: false, offer: NO_OFFER };
  private told?: Standing;

  constructor(
    private readonly config: Config,
    private readonly lock: ServerLock,
    private readonly notices: Notices,
    private readonly shutdown: Shutdown,
  ) {}

  /** Once true, it stays so for as long as the database's lock is held. */
  get leads(): boolean {
    return this.standing.leads;
  }

  get state(): Node['state'] {
    return this.standing.state;
  }

  get offer(): Offer {
    return this.standing.offer;
  }

  get leader(): Node | undefined {
    return this.all.find(({ leads, isPresent }) => leads && isPresent);
  }

  /** For just before a deed that cannot be taken back. A server that was frozen has lost the lead, and may not know yet. */
  async confirmLead(): Promise<void> {
    const outage = this.config.isAlone ? undefined : await this.lock.outage();
    if (outage) throw outage;
  }

  find(id: string): Node | undefined {
    return this.all.find((node) => node.id === id);
  }

  /**
   * Whether its cards should go to others. After an outage of the database every node has been silent, so silence
   * counts only for as long as this node has been here to hear it.
   */
  isGone({ id, state, isPresent, silentMs }: Node): boolean {
    if (id === this.config.nodeId || isPresent) return false;
    if (this.config.isAlone || state === 'left') return true;
    return Math.min(silentMs, performance.now() - this.joinedAt) > this.config.workerPatienceMs;
  }

  /** Hears of each new roster, and when the look at it began, by `performance.now()`. */
  onLook(listener: (beganAt: number) => void): void {
    this.looks.listen('roster', listener);
  }

  /** Hears of each process that was present and is no longer, even if the node has started again since. */
  onDeparture(listener: (nodeId: string) => void): void {
    let present: Node[] = [];
    this.onLook(() => {
      const before = present;
      present = this.all.filter(({ isPresent }) => isPresent);
      for (const { id } of differenceBy(before, present, (node) => `${node.id} ${node.startedAt.getTime()}`))
        listener(id);
    });
  }

  async join(): Promise<void> {
    const { config, lock } = this;
    await this.enrol();
    await this.beat();
    if (config.isAlone) return;
    // A process that is frozen or cut off must lose its locks, or it would lead for ever.
    await lock.query(`SET idle_session_timeout = ${LEASE_MS}`);
    this.notices.listen('nodes', () => void this.look().catch(this.shutdown.faultLog('team')));
    void this.keepBeating();
  }

  /** The others hear of it at once. */
  async become(change: Partial<Pick<Standing, 'state' | 'offer'>>): Promise<void> {
    this.standing = { ...this.standing, ...change };
    await this.beat();
  }

  /** The same, if that changes anything. */
  async amendOffer(change: Partial<Offer>): Promise<void> {
    const offer = { ...this.offer, ...change };
    if (!isEqual(offer, this.offer)) await this.become({ offer });
  }

  /** It changes with every run, so the others hear of it only with the heartbeat. */
  noteRunning(running: number): void {
    this.standing = { ...this.standing, offer: { ...this.offer, running } };
  }

  /** Drops the row of one that is gone. False if it is back, or still has a card. */
  async remove(id: string): Promise<boolean> {
    const rows = await this.lock.query(
      `DELETE FROM "Node" WHERE id = $1 AND (state = 'left' OR NOT ${IS_PRESENT})
        AND NOT EXISTS (SELECT FROM "Card" WHERE "workerId" = $1) RETURNING id`,
      [id],
    );
    await this.notices.tell('nodes', id);
    await this.look();
    return rows.length > 0;
  }

  /** The roster as it is now. */
  look(): Promise<Node[]> {
    return this.turns.run('look', async () => {
      const beganAt = performance.now();
      const rows = await this.lock.query<Node>(ROSTER, [this.config.nodeId]);
      this.all = rows.map((node) => ({
        ...node,
        offer: node.id === this.config.nodeId ? this.offer : { ...NO_OFFER, ...node.offer },
      }));
      if (!this.config.role.serves) this.followPublicUrl();
      this.looks.publish('roster', beganAt);
      return this.all;
    });
  }

  /** A worker writes links too, into webhooks. Only the servers need be told where people reach them. */
  private followPublicUrl(): void {
    const servers = this.all.filter(({ serves }) => serves);
    const url = maxBy(servers, ({ startedAt }) => startedAt.getTime())?.publicUrl;
    if (url) this.config.publicUrl = new URL(url);
  }

  private async enrol(): Promise<void> {
    const { nodeId, name, role, isAlone, secretKey, publicUrl, home } = this.config;
    const print = isAlone ? null : secretKey.derive('print');
    // One at a time, so that two that start together cannot each bring a key of their own.
    await this.lock.query(`SELECT pg_advisory_lock(hashtextextended('enrol', 1))`);
    const [stranger] = await this.lock.query<{ name: string }>(
      `SELECT name FROM "Node" WHERE id <> $1 AND "keyPrint" <> $2 AND state <> 'left' AND ${IS_PRESENT}`,
      [nodeId, print],
    );
    if (stranger) {
      throw new SetupError(`${secretKey.source} holds another key than ${stranger.name} has. A team shares one key.`);
    }
    await this.lock.query(
      `INSERT INTO "Node" AS node (id, name, serves, works, version, "keyPrint", "publicUrl", folders)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
       ON CONFLICT (id) DO UPDATE SET (name, serves, works, version, "keyPrint", "publicUrl", folders, state, leads, "startedAt") =
         ($2, $3, $4, $5, $6, $7, $8, DEFAULT, DEFAULT, DEFAULT)`,
      [nodeId, name, role.serves, role.works, VERSION, print, publicUrl?.href, [home, homedir()]],
    );
    await this.lock.query(`SELECT pg_advisory_unlock(hashtextextended('enrol', 1))`);
  }

  private async keepBeating(): Promise<void> {
    let beatsInTheWay = 0;
    // It goes on during the stop, for Postgres must not take that for silence.
    while (this.standing.state !== 'left') {
      await delay(BEAT_MS, undefined, { ref: false });
      await this.beat().catch(this.shutdown.faultLog('team'));
      beatsInTheWay = this.leads && this.shouldYield ? beatsInTheWay + 1 : 0;
      if (beatsInTheWay === BEATS_BEFORE_YIELDING) this.yieldLead();
    }
  }

  /** A leader without Redis can start no run, on any worker. */
  private get shouldYield(): boolean {
    const couldLead = ({ serves, isPresent, state, offer }: Node) =>
      serves && isPresent && state === 'up' && !offer.isCutOff;
    return this.offer.isCutOff && this.all.some(couldLead);
  }

  /** Only the loss of the lock stops all that a leader has in hand. */
  private yieldLead(): void {
    log('warn', 'team', 'Another server can reach Redis. This one connects to the database anew, to give up the lead.');
    this.lock.release();
  }

  private async beat(): Promise<void> {
    await this.turns.run('beat', async () => {
      if (await this.winsLead()) this.standing = { ...this.standing, leads: true };
      const { standing } = this;
      await this.lock.query(`UPDATE "Node" SET (state, leads, offer, "seenAt") = ($2, $3, $4, now()) WHERE id = $1`, [
        this.config.nodeId,
        standing.state,
        standing.leads,
        JSON.stringify(standing.offer),
      ]);
      const news = { ...standing, offer: { ...standing.offer, running: 0 } };
      if (!isEqual(news, this.told)) await this.notices.tell('nodes', this.config.nodeId);
      this.told = news;
    });
    await this.look();
  }

  private async winsLead(): Promise<boolean> {
    if (this.leads || !this.config.role.serves || this.standing.state !== 'up' || this.shouldYield) return false;
    const sql = `SELECT pg_try_advisory_lock(hashtextextended('lead', 1)) AS won`;
    return (await this.lock.query<{ won: boolean }>(sql))[0]?.won === true;
  }
}
