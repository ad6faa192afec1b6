import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { faultLog } from '../../infra/fault-log.js';
import { Notices } from '../../infra/team/notices.js';
import { within } from '../../infra/within.js';
import { stanceOf } from '../../protocol/news.js';
import type { RepositoryKey } from '../../protocol/repository.js';
import { CardFeed, EVERY_CARD, type CardChange } from '../cards/card.feed.js';
import { Connections, KEY_IS_LOST } from './connections.js';
import { ForgeHealth } from './forge.health.js';
import { PollRound, type Lead } from './poll.round.js';

/** One push brings several webhooks. Those that come within this time are followed together. */
const BURST_MS = 200;
/** Past this many, one poll costs less than following each. */
const MAX_LEADS = 200;
const FIRST_RETRY_MS = 2000;
const STOP_WAIT_MS = 2000;
const KEY_RETRY_SECONDS = 60;
/** Postgres takes no notice of 8000 bytes. */
const MAX_NOTICE_BYTES = 7000;

/** With no leads, they were too many to tell. */
type Heard = [RepositoryKey, Lead[] | null];

interface Watch {
  /** By what they name, so that a repeated one is kept once. */
  leads: Map<string, Lead>;
  pollAt: number;
  failures: number;
  /** Cuts short the rest between two rounds. */
  alarm: AbortController;
}

/** One loop for each connected repository, which alone asks its forge for news. No page or command makes it ask more often. */
@Injectable()
export class ForgePoller {
  private readonly log = faultLog('forge');
  private readonly watches = new Map<RepositoryKey, Watch>();
  private readonly loops = new Set<Promise<void>>();

  constructor(
    private readonly connections: Connections,
    private readonly health: ForgeHealth,
    private readonly round: PollRound,
    private readonly feed: CardFeed,
    private readonly notices: Notices,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
  ) {
    feed.share('leads', leadsIn, ({ repositoryKey, leads }) => this.hint(repositoryKey, leads));
  }

  async start(): Promise<void> {
    await this.connections.load();
    this.connections.onChange((repositoryKey) => this.pollNow(repositoryKey));
    this.notices.listen('forge-webhook', (said) => this.hear(...(JSON.parse(said) as Heard)));
    const pollAll = () => this.connections.labels().forEach(({ repositoryKey }) => this.pollNow(repositoryKey));
    // The changes to cards that were missed may have held leads.
    this.feed.doubts.listen(EVERY_CARD, pollAll);
    pollAll();
  }

  /** On any server. It goes through Postgres, so the leader hears it even with Redis down, and a later one polls first. */
  async tellOfWebhook(repositoryKey: RepositoryKey, leads: Lead[]): Promise<void> {
    const heard: Heard = [repositoryKey, Buffer.byteLength(JSON.stringify(leads)) <= MAX_NOTICE_BYTES ? leads : null];
    if (this.config.isAlone) this.hear(...heard);
    else await this.notices.tell('forge-webhook', JSON.stringify(heard));
  }

  /** Call it after the shutdown has begun. It does not wait for a slow forge, since any reading may be cut short. */
  async stop(): Promise<void> {
    for (const { alarm } of this.watches.values()) alarm.abort();
    await within(STOP_WAIT_MS, Promise.all(this.loops));
  }

  private hear(...[repositoryKey, leads]: Heard): void {
    this.health.noteWebhook(repositoryKey);
    if (leads) this.hint(repositoryKey, leads);
    else this.pollNow(repositoryKey);
  }

  /** A hint that a crash loses is made up for by the poll at the next start. */
  private hint(repositoryKey: RepositoryKey, leads: Lead[]): void {
    const watch = this.watches.get(repositoryKey);
    if (!watch || leads.length === 0) return;
    for (const lead of leads) {
      if (watch.leads.size < MAX_LEADS) watch.leads.set(JSON.stringify(lead), lead);
      else watch.pollAt = 0;
    }
    watch.alarm.abort();
  }

  private pollNow(repositoryKey: RepositoryKey): void {
    const known = this.watches.get(repositoryKey);
    if (known) {
      Object.assign(known, { pollAt: 0, failures: 0 });
      known.alarm.abort();
      return;
    }
    const watch: Watch = { leads: new Map(), pollAt: 0, failures: 0, alarm: new AbortController() };
    this.watches.set(repositoryKey, watch);
    const loop = this.keepWatching(repositoryKey, watch).finally(() => this.loops.delete(loop));
    this.loops.add(loop);
  }

  private async keepWatching(repositoryKey: RepositoryKey, watch: Watch): Promise<void> {
    const { signal } = this.shutdown;
    while (!signal.aborted && this.connections.labelOf(repositoryKey)) {
      watch.alarm = new AbortController();
      await this.look(repositoryKey, watch).catch(this.log);
      const rest = Math.max(watch.pollAt, this.health.of(repositoryKey).limitedUntil ?? 0) - Date.now();
      await Promise.allSettled([delay(Math.max(0, rest), undefined, { signal: watch.alarm.signal })]);
      await Promise.allSettled([delay(BURST_MS, undefined, { signal })]);
    }
    this.watches.delete(repositoryKey);
    await this.health.forget(repositoryKey);
  }

  /** Hints are kept through a rate limit. After any other failure a poll comes soon, and finds what they told of. */
  private async look(repositoryKey: RepositoryKey, watch: Watch): Promise<void> {
    const isDue = Date.now() >= watch.pollAt;
    if (!isDue && this.health.of(repositoryKey).limitedUntil) return;
    const connection = await this.connections.of(repositoryKey);
    const everyMs = (connection?.pollSeconds ?? KEY_RETRY_SECONDS) * 1000;
    const leads = [...watch.leads.values()];
    watch.leads.clear();
    if (isDue) watch.pollAt = Date.now() + everyMs;
    try {
      if (!connection) throw new Error(KEY_IS_LOST);
      await this.round.follow(connection, leads, this.shutdown.signal);
      if (!isDue) return;
      await this.round.everything(connection, this.shutdown.signal);
      watch.failures = 0;
      this.health.note(repositoryKey, null);
    } catch (error) {
      this.health.note(repositoryKey, error);
      const retryAt = Date.now() + Math.min(FIRST_RETRY_MS * 2 ** watch.failures++, everyMs);
      watch.pollAt = this.health.of(repositoryKey).limitedUntil ?? Math.min(watch.pollAt, retryAt);
    }
  }
}

/** News that came too early for a card is read again when the card is ready for it. */
function leadsIn({ board: { repositoryKey }, before, card, events }: CardChange) {
  const hasTurned = card.pullRequest?.state === 'open' && stanceOf(card) !== stanceOf(before);
  const commits = events.flatMap((event) => {
    if (event.type === 'request_awaits_ci') return event.commit;
    // The check that refused the move may have been run again since it was read.
    return event.type === 'move_refused' ? (event.unmet.find(({ gate }) => gate === 'ci')?.commit ?? []) : [];
  });
  const leads: Lead[] = [
    ...(hasTurned ? [{ about: 'card', cardId: card.id } as const] : []),
    ...commits.map((commit) => ({ about: 'commit', commit }) as const),
  ];
  return leads.length > 0 ? { repositoryKey, leads } : undefined;
}
