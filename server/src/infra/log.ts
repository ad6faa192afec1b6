import { mapValues, pickBy } from 'es-toolkit';
import { pino } from 'pino';
import { boardKeyOf } from '../protocol/actor.js';
import { credentialsIn, Mask } from '../protocol/secrets.js';
import { clip, inert } from '../protocol/text.js';
import { setting } from './config/paths.js';
import { SetupError } from './config/setup-error.js';

const LEVELS = ['debug', 'info', 'warn', 'error'] as const;
const FORMATS = ['json', 'text'] as const;
export type Level = (typeof LEVELS)[number];

/** Container runtimes split a line at 16 kB, and a line holds a message and a stack. */
const MAX_FIELD = 4000;

/** What a line is about. A run implies its card, and a card its board. */
export interface About {
  board?: string | null;
  card?: string | null;
  run?: string;
  [field: string]: string | number | boolean | null | undefined;
}

/** Hides the credentials in the server's own environment, some of which agents are given. */
export const serverMask = new Mask(credentialsIn(process.env));

/** A process has one log. */
const state = { mask: serverMask, format: 'text', node: {} };

const logger = pino(
  {
    level: 'warn',
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  },
  { write: (line) => void process.stderr.write(state.format === 'json' ? line : readable(line)) },
);

/** For a server or a worker. Any other command logs its faults as text. */
export function openLog(node: string, byDefault: Level): void {
  logger.level = choice('LOG_LEVEL', LEVELS, byDefault);
  state.format = choice('LOG_FORMAT', FORMATS, process.stderr.isTTY ? 'text' : 'json');
  state.node = { node };
}

/** It holds for all that is logged from now on. */
export function hideFromLog(mask: Mask): void {
  state.mask = state.mask.and(mask);
}

export const isLogged = (level: Level) => logger.isLevelEnabled(level);

export function log(level: Level, context: string, message: string, about: About = {}): void {
  if (!isLogged(level)) return;
  const card = about.card ?? about.run?.replace(/\.\d+$/, '');
  const board = about.board ?? (card && boardKeyOf(card));
  const fields = pickBy<About>({ ...state.node, context, ...about, board, card }, (value) => value !== null);
  // A secret that was cut in two would no longer be known.
  const safe = (text: string) => clip(state.mask.text(text), MAX_FIELD);
  logger[level](
    mapValues(fields, (value) => (typeof value === 'string' ? safe(value) : value)),
    '%s',
    safe(message),
  );
}

function choice<Word extends string>(name: string, words: readonly Word[], byDefault: Word): Word {
  const text = setting(name) ?? byDefault;
  const word = words.find((one) => one === text.trim().toLowerCase());
  if (!word) throw new SetupError(`SLUICE_${name} must be one of ${words.join(', ')}, not "${text}".`);
  return word;
}

/** Further lines are indented, so that no text can pass for an entry of its own. */
function readable(line: string): string {
  const entry = JSON.parse(line) as Record<'time' | 'level' | 'context' | 'msg', string> & Record<string, string>;
  const { time, level, context, msg, board, card = board, run = card, stack = '' } = entry;
  const head = [new Date(time).toLocaleString('sv'), level.toUpperCase().padEnd(5), `[${context}]`, run, msg];
  const frames = stack.split('\n').filter((one) => /^\s+at /.test(one));
  return `${inert([head.filter(Boolean).join(' '), ...frames].join('\n')).replaceAll('\n', '\n  ')}\n`;
}
