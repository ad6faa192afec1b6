/** A loop may be one call, or a few in turn, such as an edit and a test. */
export const LONGEST_CYCLE = 3;

/** Whether these tool calls end in the same call, or the same short cycle, made `times` times. */
export function endsInLoop(calls: readonly string[], times: number): boolean {
  return Array.from({ length: LONGEST_CYCLE }, (_, index) => index + 1).some((cycle) => {
    const last = calls.slice(-cycle * times);
    return last.length === cycle * times && last.every((call, index) => call === last[index % cycle]);
  });
}
