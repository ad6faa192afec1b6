const WAITS = ['wip', 'base', 'ci'];

/** A card that only waits goes on by itself, so it does not take the accent colour. */
export const needsPerson = (attention: { reason: string } | null) =>
  attention !== null && !WAITS.includes(attention.reason);
