import { mapValues, omit } from 'es-toolkit';
import type { BoardRules } from './board.js';
import type { Card } from './card.js';
import type { Settings } from './settings/settings.js';
import { supervisionOf } from './settings/supervision.js';
import type { Specialist } from './specialist.js';
import { specialistIn } from './turns.js';

/** Who plays a specialist. A null model or mode is left to the agent's definition. */
export interface Casting {
  agent: string;
  model: string | null;
  mode: string | null;
}

export type Cast = Pick<BoardRules, 'agent' | 'settings'>;

/** The first choice, and then the fallback. A model or a mode is one agent's, so it never passes to another. */
export function castingsFor({ agent: boardAgent, settings }: Cast, specialist: Specialist | null): Casting[] {
  const own = (specialist && settings.specialists?.[specialist.id]) ?? {};
  const first = own.agent ?? boardAgent;
  const fallback = own.fallback ?? settings.fallback;
  const cast = (agent: string): Casting => {
    const { model = null, mode = null } = { ...(agent === boardAgent && settings), ...(agent === first && own) };
    return { agent, model, mode };
  };
  if (!first) return [];
  return fallback && fallback !== first ? [cast(first), cast(fallback)] : [cast(first)];
}

/** Those that still have an attempt at the specialist of the card's run. */
export function castingsLeft(
  { lane, run, failures }: Pick<Card, 'lane' | 'run' | 'failures'>,
  board: BoardRules,
): Casting[] {
  return castingsFor(board, specialistIn(board.workflow.lane(lane), run?.specialist)).filter(({ agent }) => {
    const own = failures.filter((failure) => failure.agent === agent);
    return own.length <= supervisionOf(board).retries && !own.some(({ isFinal }) => isFinal);
  });
}

/** The earlier settings, without the models and modes that were chosen for an agent that is now replaced. */
export function settingsThatSurvive(before: Cast, after: Cast): Settings {
  const agentOf = ({ agent, settings }: Cast, id = '') => settings.specialists?.[id]?.agent ?? agent;
  const stale = (id?: string) =>
    [null, agentOf(after, id)].includes(agentOf(before, id)) ? [] : (['model', 'mode'] as const);
  const { specialists } = before.settings;
  return {
    ...omit(before.settings, stale()),
    ...(specialists && { specialists: mapValues(specialists, (own, id) => omit(own, stale(String(id)))) }),
  };
}
