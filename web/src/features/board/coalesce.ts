/**
 * Runs the work at once if it is idle. Any number of calls while it runs, or in the rest that follows, cost one more
 * run. So a lone change is quick, and a storm of them is cheap.
 */
export function coalesce(restMs: number, work: () => Promise<void> | void): () => void {
  let state: 'idle' | 'busy' | 'wanted' = 'idle';
  function rested() {
    if (state === 'wanted') void run();
    else state = 'idle';
  }
  async function run() {
    state = 'busy';
    await work();
    setTimeout(rested, restMs);
  }
  return () => {
    if (state === 'idle') void run();
    else state = 'wanted';
  };
}
