/** Receivers rely on these names and on their fields. Add to them, and change none. */
export const EVENT_TYPES = {
  'card.needs_person': 'A card begins to wait for a person, or asks something new',
  'card.attended': 'It no longer waits for a person',
  'card.created': 'A card is added or imported',
  'card.edited': 'Its heading or a section changes',
  'card.moved': 'It enters another lane',
  'card.commented': 'Someone comments on it',
  'card.assigned': 'Its assignee changes',
  'card.paused': 'It is paused',
  'card.resumed': 'It is resumed',
  'card.archived': 'It is archived',
  'card.restored': 'It is restored',
  'gate.refused': 'Gates refuse a move',
  'gate.checked': 'The checks or the criteria have run',
  'gate.reviewed': 'A reviewer gives a verdict',
  'gate.approved': 'A person approves a commit',
  'gate.plan_approved': 'A person approves a revision of the plan',
  'gate.plan_returned': 'A person asks for changes to one',
  'gate.waived': 'An admin waives a gate or a metric',
  'gate.waiver_revoked': 'A waiver is taken back',
  'run.started': 'A run starts, or an outside agent claims the card',
  'run.ended': 'That run or claim ends',
  'delivery.ready': 'A card reaches Done with a proven commit',
  'delivery.queued': 'It is to be published or landed',
  'delivery.waiting': 'Something holds that up',
  'delivery.cancelled': 'That is called off',
  'delivery.published': 'Its pull request has the proven commit',
  'delivery.landed': 'It is on the base branch',
  'delivery.withdrawn': 'It leaves Done without landing',
} as const;

export type EventType = keyof typeof EVENT_TYPES;

/** A choice is a type, a family such as `run.*`, or `*`. The last two also cover types that are added later. */
export const covers = (choice: string, type: string) =>
  choice === type || choice === '*' || (choice.endsWith('.*') && type.startsWith(choice.slice(0, -1)));

export const wants = (choices: readonly string[], type: string) => choices.some((choice) => covers(choice, type));
