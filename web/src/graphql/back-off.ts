const FIRST_MS = 250;
const LONGEST_MS = 8000;

/** How long to wait after this many failures in a row. The jitter keeps a team's browsers from returning at once. */
export const backOff = (failures: number) => Math.min(FIRST_MS * 2 ** failures, LONGEST_MS) * (1 + Math.random() / 2);
