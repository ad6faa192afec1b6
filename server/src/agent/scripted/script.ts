import { readFileSync } from 'node:fs';
import { parse } from 'yaml';

/** `ask` makes the agent ask permission first, and skip the step if it is denied. */
export type Step =
  | { say: string }
  | { pause: number }
  /** Says the text this many times, each as a chunk of its own. */
  | { stream: string; times: number }
  /** Reports one request to a model. */
  | { spend: { tokens: number; usd?: number } }
  /** Ends the turn with this error. */
  | { fail: string }
  /** Takes the steps only if the command succeeds. */
  | { if: string; steps: Step[] }
  | { write: string; text: string; ask?: boolean }
  | { run: string; ask?: boolean }
  | { call: string; with?: Record<string, unknown>; ask?: boolean };

/** What to do on one card in one lane: a list of steps for each prompt. */
interface Scene {
  /** Without one, it fits any card. */
  title?: string;
  lane: string;
  /** Without one, it fits any of the lane's. */
  specialist?: string;
  turns: Step[][];
}

export interface Played {
  title: string;
  lane: string;
  runs: { specialist: string | null; state: string }[];
}

/** The first scene that fits the card. */
export function findScene(path: string, card: Played): Scene | undefined {
  const scenes = parse(readFileSync(path, 'utf8'), { merge: true }) as Scene[];
  const playing = card.runs.find(({ state }) => state === 'running')?.specialist;
  return scenes.find(
    ({ title = card.title, lane, specialist = playing }) =>
      title === card.title && lane === card.lane && specialist === playing,
  );
}
