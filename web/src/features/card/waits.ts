/** A full lane empties by itself. Everything else, a red base and a silent CI too, is for someone to see to. */
export const needsPerson = (attention: { reason: string } | null) => attention !== null && attention.reason !== 'wip';
