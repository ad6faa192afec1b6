import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { remove } from 'es-toolkit';
import { faultLog } from '../fault-log.js';
import { Checkout, type CheckoutTools } from './checkout.js';
import type { Seal } from './seal.js';

/** Idle checkouts beyond one for each check that may run at once. They serve cards with other dependencies. */
const SPARE = 2;

/** A checkout, and what a set-up has left in it. */
export interface Slot {
  checkout: Checkout;
  /** Names the dependencies that it is for. */
  key: string;
  installed: { paths: string[]; seal: Seal } | null;
  /** Its set-up has been found to make files from the source, so nothing stays installed. */
  builds: boolean;
}

/** Keeps checkouts between checks, so that dependencies are installed once. It starts empty at each server start. */
export class CheckoutPool {
  private readonly log = faultLog('checkouts');
  /** Oldest first. Each is ready once its seal has been checked. */
  private readonly idle: { slot: Slot; ready: Promise<void> }[] = [];
  private emptied?: Promise<void>;

  constructor(
    private readonly folder: string,
    private readonly tools: CheckoutTools,
  ) {}

  async take(key: string): Promise<Slot> {
    const found = this.idle.findLast(({ slot }) => slot.key === key);
    if (!found) return this.create(key);
    remove(this.idle, (one) => one === found);
    await found.ready;
    return found.slot;
  }

  async create(key: string): Promise<Slot> {
    await (this.emptied ??= this.erase(this.folder));
    return { key, checkout: await Checkout.create(this.folder, this.tools), installed: null, builds: false };
  }

  /** The seal is checked at once, and not when the next card is waiting. */
  giveBack(slot: Slot, concurrency: number): void {
    this.idle.push({ slot, ready: checkSeal(slot) });
    for (const old of this.idle.splice(0, this.idle.length - concurrency - SPARE)) {
      void old.ready.then(() => this.discard(old.slot));
    }
  }

  discard({ checkout }: Slot): Promise<void> {
    return this.erase(checkout.folder);
  }

  private async erase(folder: string): Promise<void> {
    if (!existsSync(folder)) return;
    // Tests leave folders that may not be written to, and nothing can be deleted from those.
    await this.tools
      .confine({ writable: [folder] })
      .read({ command: 'chmod', args: ['-R', 'u+rwX', folder], cwd: '/', env: {} })
      .catch(this.log);
    await rm(folder, { recursive: true, force: true }).catch(this.log);
  }
}

/** Forgets the slot's dependencies unless they are still as the set-up left them. */
export async function checkSeal(slot: Slot): Promise<void> {
  if (slot.installed && !(await slot.installed.seal.restore())) slot.installed = null;
}
