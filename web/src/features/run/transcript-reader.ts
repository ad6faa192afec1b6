import { request } from '../../graphql/request';
import { watch } from '../../graphql/watch';
import { firstOf, isScant, lastOf, NO_EXCERPT, withPage, type Excerpt } from './excerpt';
import { TRANSCRIPT, TRANSCRIPT_GREW } from './run.operations';

/** However fast the agent writes, the page is drawn no more often than this. */
const REST_MS = 120;
/** Whoever follows a run and falls this many entries behind is taken to its end. The rest is a scroll away. */
const FAR_BEHIND = 50;

interface Reading {
  excerpt: Excerpt;
  /** The number of the last entry that is known to exist. */
  newest: number;
  isFollowing: boolean;
  isLoaded: boolean;
  problem?: string;
}

type Wish = 'start' | 'earlier' | 'later' | 'end';

/** Keeps an excerpt of a run's transcript around where the person is reading, with one request at a time. */
export class TranscriptReader {
  private reading: Reading = { excerpt: NO_EXCERPT, newest: 0, isFollowing: true, isLoaded: false };
  private listener?: () => void;
  private wish?: Wish;
  private isBusy = false;
  private heard = 0;
  /** Entries may have been written while nobody watched, so `heard` cannot be trusted. */
  private hasMissed = false;

  constructor(private readonly runId: string) {}

  readonly read = () => this.reading;

  /** A run that has ended is watched too: its last entries may be written after its card has moved on. */
  readonly subscribe = (listener: () => void) => {
    this.listener = listener;
    const stop = watch(
      TRANSCRIPT_GREW,
      { runId: this.runId },
      {
        onData: ({ transcriptGrew }) => {
          const seq = transcriptGrew.at(-1)?.seq;
          if (seq === undefined) this.retry();
          else this.hear(seq);
        },
      },
    );
    return () => {
      this.listener = undefined;
      stop();
    };
  };

  retry(): void {
    this.hasMissed = true;
    this.update({ problem: undefined });
    void this.work();
  }

  follow(isFollowing: boolean): void {
    if (isFollowing !== this.reading.isFollowing) this.update({ isFollowing });
    void this.work();
  }

  load(wish: Wish): void {
    if (this.isBusy && (wish === 'earlier' || wish === 'later')) this.wish ??= wish;
    else this.wish = wish;
    this.follow(wish === 'end');
  }

  private hear(seq: number): void {
    this.heard = Math.max(this.heard, seq);
    // A reader further up need only learn, once, that there is more.
    const { newest, excerpt, isFollowing } = this.reading;
    if (!isFollowing && newest === lastOf(excerpt)) this.update({});
    void this.work();
  }

  private next(): Wish | undefined {
    const { excerpt, isFollowing, problem } = this.reading;
    const behind = this.heard - lastOf(excerpt);
    if (this.wish ?? problem) return this.wish;
    if (this.hasMissed) return 'end';
    if (isFollowing && behind > 0) return behind > FAR_BEHIND ? 'end' : 'later';
    return isFollowing && firstOf(excerpt) > 1 && isScant(excerpt) ? 'earlier' : undefined;
  }

  private async work(): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    for (let wish = this.next(); wish && this.listener; wish = this.next()) {
      await this.fetch(wish);
      await new Promise((resume) => setTimeout(resume, REST_MS));
    }
    this.isBusy = false;
  }

  private async fetch(wish: Wish): Promise<void> {
    const { excerpt } = this.reading;
    const around = {
      start: { after: 0 },
      earlier: { before: firstOf(excerpt) },
      later: { after: lastOf(excerpt) },
      end: {},
    };
    if (wish === 'end') this.hasMissed = false;
    const { data, problem } = await request(TRANSCRIPT, { runId: this.runId, ...around[wish] });
    if (this.wish === wish) this.wish = undefined;
    if (problem) {
      this.update({ problem: problem.message });
      return;
    }
    const page = data.transcript;
    this.heard = Math.max(this.heard, page.at(-1)?.seq ?? 0);
    // Whoever is reading further up keeps their place, and only learns how far the run has come.
    const isWanted = wish !== 'end' || this.reading.isFollowing || excerpt.entries.length === 0;
    this.update({ excerpt: isWanted ? withPage(excerpt, page) : excerpt, isLoaded: true, problem: undefined });
  }

  private update(changes: Partial<Reading>): void {
    this.reading = { ...this.reading, newest: this.heard, ...changes };
    this.listener?.();
  }
}
