import { setMaxListeners } from 'node:events';
import { faultLog } from '../fault-log.js';

/** Aborts when the server begins to stop, so that runs, checks and waiting callers let go. */
export class Shutdown extends AbortController {
  constructor() {
    super();
    setMaxListeners(0, this.signal);
  }

  /** For background work, whose faults are to be expected once the stop has begun. */
  faultLog(context: string): (error: unknown) => void {
    return (error) => {
      if (!this.signal.aborted) faultLog(context)(error);
    };
  }

  /** Runs `work` with a controller of its own, which aborts at shutdown or when the work is over. */
  async scope<T>(work: (controller: AbortController) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const abort = () => {
      controller.abort();
    };
    if (this.signal.aborted) abort();
    this.signal.addEventListener('abort', abort);
    try {
      return await work(controller);
    } finally {
      this.signal.removeEventListener('abort', abort);
      abort();
    }
  }
}
