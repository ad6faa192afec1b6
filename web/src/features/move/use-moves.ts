import { useState } from 'react';
import { backOff } from '../../graphql/back-off';
import { request } from '../../graphql/request';
import { ALLOWED_MOVES, AWAIT_MOVE, MOVE_CARD, type Gate } from './move.operations';

export interface Move {
  cardId: string;
  /** The lane that the person saw it in. */
  from: string;
  to: string;
  /** The card to stand behind, or '' for the top. By default it goes last. */
  after?: string;
}

export interface Attempt extends Move {
  state: 'asking' | 'pending' | 'refused';
  unmet?: Gate[];
  /** Where the card was when it was refused. */
  lane?: string;
  /** Why it failed, when no gate says. */
  message?: string;
}

export type Moves = ReturnType<typeof useMoves>;

/** The moves that this person has asked for, until the card moves or the refusal is dismissed. */
export function useMoves(
  nameOf: (lane: string) => string,
  laneOf: (cardId: string) => string | undefined,
  announce: (news: string) => void,
) {
  const [attempts, setAttempts] = useState<Partial<Record<string, Attempt>>>({});
  const [needingReason, askReason] = useState<Move>();
  const note = (cardId: string, attempt?: Attempt) => setAttempts((all) => ({ ...all, [cardId]: attempt }));

  async function send(move: Move, reason?: string): Promise<string | undefined> {
    const { cardId } = move;
    note(cardId, { ...move, state: 'asking' });
    let { data, problem } = await request(MOVE_CARD, { ...move, reason });

    // A later move of the card takes this one's place, and the news that it cancelled this one is not wanted.
    const pending: Attempt = { ...move, state: 'pending' };
    const requestId = data?.result.__typename === 'Move' ? data.result.requestId : null;
    const settle = (attempt?: Attempt) =>
      setAttempts((all) => (requestId === null || all[cardId] === pending ? { ...all, [cardId]: attempt } : all));
    if (requestId !== null) {
      note(cardId, pending);
      announce(`${cardId} waits for its checks.`);
      ({ data, problem } = await verdictOn(cardId, requestId));
    }

    const result = data?.result;
    if (result?.__typename === 'Move') {
      if (result.outcome === 'moved') announce(`${cardId} moved to ${nameOf(move.to)}.`);
      settle(
        result.outcome === 'moved' ? undefined : { ...move, state: 'refused', unmet: result.unmet, lane: result.lane },
      );
      return undefined;
    }
    const message = result?.message ?? problem?.message;
    settle(reason === undefined ? { ...move, state: 'refused', message } : undefined);
    return message;
  }

  /** The moves are read afresh, since the card may just have arrived. One that the workflow lacks is still sent, for the server to explain. */
  async function drop(move: Move) {
    const card = (await request(ALLOWED_MOVES, { cardId: move.cardId })).data?.card;
    const needsReason =
      card?.lane === move.from && card.moves.some(({ to, needsReason }) => to === move.to && needsReason);
    if (needsReason) askReason(move);
    else await send(move);
  }

  const isCurrent = ({ cardId, state, from, lane }: Attempt) =>
    state !== 'refused' || [from, lane].includes(laneOf(cardId) ?? from);

  return {
    attempts: Object.values(attempts)
      .filter((attempt) => attempt !== undefined)
      .filter(isCurrent),
    needingReason,
    nameOf,
    askReason,
    /** If the request itself fails, this answers why, so that the reason's draft can be kept. */
    sendWithReason: (move: Move, reason: string) => send(move, reason),
    send: (move: Move) => void send(move),
    drop: (move: Move) => void drop(move),
    /** Forgets a refusal. A move that still waits for its verdict is kept. */
    dismiss: (cardId: string) =>
      setAttempts((all) => (all[cardId]?.state === 'refused' ? { ...all, [cardId]: undefined } : all)),
  };
}

/** The request is stored on the server, so the wait for it outlasts an outage. */
async function verdictOn(cardId: string, requestId: number) {
  for (let failures = 0; ;) {
    const answer = await request(AWAIT_MOVE, { cardId, requestId });
    if (answer.problem?.unreachable) await new Promise((resume) => setTimeout(resume, backOff(failures++)));
    else if (answer.data?.result.outcome !== 'pending') return answer;
  }
}
