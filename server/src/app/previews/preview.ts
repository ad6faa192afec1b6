import { isEqual } from 'es-toolkit';
import { Browser } from '../../infra/browser/browser.js';
import { findChromium } from '../../infra/browser/chromium.js';
import type { Confine } from '../../infra/executors/executors.js';
import { within } from '../../infra/within.js';
import type { Sighting, Step } from '../../protocol/browsing.js';
import { conflict, Refusal } from '../../protocol/refusal.js';
import { PreviewServer } from './preview.server.js';

/** Agents give up on a tool call after about half a minute. */
const WAIT_MS = 19_000;

/** A run's clocks stand still while it waits for a start, so its budget does not bound these. */
const MAX_STARTS = 3;

export interface Viewing {
  text: string;
  isFailure: boolean;
  shots: Sighting['shots'];
}

export type BrowseResult = Viewing | Refusal | 'pending';

/** One run's preview and browser. Neither starts until the run first browses, and both end with it. */
export class Preview {
  private readonly closer = new AbortController();
  private readonly over: AbortSignal;
  private server?: PreviewServer;
  private browser?: Browser;
  private starts = 0;
  /** The steps that are being played, or whose result has yet to be fetched. */
  private call?: { steps: Step[]; result: Promise<Viewing | Refusal>; isLate: boolean; isDone: boolean };

  constructor(
    over: AbortSignal,
    private readonly confine: Confine,
    private readonly waitMs = WAIT_MS,
  ) {
    this.over = AbortSignal.any([over, this.closer.signal]);
  }

  /** Whether the agent has been answered `pending`, and can only wait. */
  get isAwaited(): boolean {
    return this.call?.isLate === true && !this.call.isDone;
  }

  /** Begins the work, unless an earlier call's is there to be joined. It answers in time either way. */
  async answer(steps: Step[], work: () => Promise<Viewing | Refusal>): Promise<BrowseResult> {
    if (this.call && steps.length > 0 && !isEqual(steps, this.call.steps)) {
      return conflict('Your earlier steps have yet to be answered. Call browse with no steps first.');
    }
    const call = (this.call ??= { steps, result: work(), isLate: false, isDone: false });
    const done = call.result.finally(() => (call.isDone = true));
    const result = (await within(this.waitMs, done)) ?? 'pending';
    if (result === 'pending') call.isLate = true;
    else if (this.call === call) this.call = undefined;
    return result;
  }

  /** For an agent that ended its turn at a `pending`. True, once for each such call, when its result is ready. */
  async awaitUnread(): Promise<boolean> {
    const { call } = this;
    if (!call?.isLate) return false;
    await call.result;
    call.isLate = false;
    return true;
  }

  /** It throws at a fault of the machine. */
  async see(plot: PreviewServer['plot'], steps: Step[]): Promise<Sighting | Refusal> {
    const chromium = findChromium();
    if (this.server && this.server.plot.commit !== plot.commit) await this.stop();
    if (!this.server && ++this.starts > MAX_STARTS) {
      return conflict(`The preview has been started ${MAX_STARTS} times. Send the card back or block it, and say why.`);
    }
    const server = (this.server ??= new PreviewServer(plot, this.over));
    this.browser ??= await Browser.start(chromium, plot.port, this.confine, this.over);

    const sighting = (await server.trouble()) ?? (await this.browser.play(steps));
    const isAmiss = sighting instanceof Refusal || sighting?.failure !== null || sighting.problems.length > 0;
    // A page that fails may have taken its server with it, whose last words say more.
    const trouble = isAmiss ? await server.trouble() : undefined;
    if (sighting && !trouble) return sighting;
    await this.stop();
    return trouble ?? conflict('The browser crashed, or took too long over these steps. Another call starts afresh.');
  }

  /** Settles when its processes are gone. */
  async close(): Promise<void> {
    this.closer.abort();
    await this.call?.result;
    await this.stop();
  }

  private async stop(): Promise<void> {
    await Promise.all([this.server?.stop(), this.browser?.close()]);
    [this.server, this.browser] = [undefined, undefined];
  }
}
