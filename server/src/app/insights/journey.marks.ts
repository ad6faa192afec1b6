import type { Moved } from '../../protocol/events.js';
import { FINISHED, mark, type History, type Mark, type PastEvent } from './history.js';
import { dayOf } from './period.js';

/** The last day of a stay that has not ended. */
const NEVER = 1e9;

/** Where a card stands after some of its events. */
interface Standing {
  lane: string;
  /** The lane in which a blocked card would go on. */
  cameFrom?: string;
  isArchived?: boolean;
  hasLanded?: boolean;
  startedAt?: number;
  doneAt?: number;
}

/** The lanes that the card was in, its bounces, and how it came to be done. */
export function journeyMarks(history: History): Mark[] {
  const bounces: Mark[] = [];
  const places = new Map<number, string | null>();
  let [standing, day]: [Standing, number] = [{ lane: '' }, 0];
  for (const event of history.events) {
    if (event.type === 'moved' && isBounce(event, standing)) {
      bounces.push(mark('bounce', `${event.from}>${event.to}`, event.at));
    }
    standing = { ...standing, ...changeFrom(standing, event, history) };
    // A clock can be set back.
    day = Math.max(day, dayOf(event.at));
    places.set(day, placeOf(standing));
  }
  // A goal is moved back when it is split, and forward when its sub-cards have done the work.
  return [
    ...flowMarks(places),
    ...(history.isGoal ? [] : [...bounces, ...doneMarks(standing, history, bounces.length)]),
  ];
}

const isBounce = ({ direction, to }: Moved, { cameFrom }: Standing) =>
  direction === 'back' || (direction === 'resume' && to !== cameFrom);

/** Null is the archive. Putting finished work away does not undo it. */
const placeOf = ({ lane, isArchived, hasLanded, doneAt }: Standing) =>
  hasLanded || doneAt !== undefined ? FINISHED : isArchived ? null : lane;

function changeFrom(standing: Standing, event: PastEvent, history: History): Partial<Standing> {
  if (event.type === 'created') return { lane: event.lane };
  if (event.type === 'archived' || event.type === 'restored') return { isArchived: event.type === 'archived' };
  if (event.type === 'landed') return { hasLanded: true };
  if (event.type === 'refitted') {
    const doneAt = event.isReopened && !standing.hasLanded ? undefined : standing.doneAt;
    return { doneAt, cameFrom: event.handoff?.from ?? standing.cameFrom };
  }
  if (event.type !== 'moved') return {};
  if (event.direction === 'relocated') return { lane: event.to, cameFrom: event.from };
  return {
    lane: event.to,
    cameFrom: event.from,
    startedAt: standing.startedAt ?? (event.direction === 'forward' ? event.at : undefined),
    doneAt: (event.finishes ?? wasLast(event.to, history)) ? event.at : undefined,
  };
}

/** It is the last lane now, or the last lane has taken its cards over. */
const wasLast = (lane: string, { lastLane, events }: History) =>
  lane === lastLane ||
  events.some(
    (one) => one.type === 'moved' && one.direction === 'relocated' && one.from === lane && one.to === lastLane,
  );

function doneMarks({ startedAt, doneAt }: Standing, { checks }: History, bounces: number): Mark[] {
  if (startedAt === undefined || doneAt === undefined) return [];
  const failed = checks.some(({ outcome, forLanding }) => outcome === 'fail' && !forLanding);
  const seconds = Math.max(0, doneAt - startedAt) / 1000;
  return [mark('done', bounces > 0 || failed ? 'reworked' : 'first_pass', doneAt, seconds)];
}

/** The flow is counted at the end of each day, so a lane that the card only passed through leaves no mark. */
function flowMarks(places: Map<number, string | null>): Mark[] {
  const changes = [...places].filter(([, place], index, all) => place !== all[index - 1]?.[1]);
  return changes.flatMap(([day, name], index): Mark[] => {
    if (name === null) return [];
    const [left] = changes[index + 1] ?? [];
    const stay = { kind: 'stay', name, day, value: left ?? NEVER } as const;
    return left === undefined ? [stay] : [stay, { kind: 'leave', name, day: left, value: 0 }];
  });
}
