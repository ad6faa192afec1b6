const END_BY_THEMSELVES = ['wip', 'usage_limit', 'day_budget'];

/** Everything else, a red base and a silent CI too, is for someone to see to. */
export const needsPerson = (attention: { reason: string } | null) =>
  attention !== null && !END_BY_THEMSELVES.includes(attention.reason);
