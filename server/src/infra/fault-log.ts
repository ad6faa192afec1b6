import type { LoggerService } from '@nestjs/common';
import { noop } from 'es-toolkit';
import { messageOf } from '../protocol/text.js';
import { log, type About } from './log.js';

export { hideFromLog, serverMask } from './log.js';

let areHushed = false;

/** For a time when everything in hand fails for one cause, which has been told. */
export function hushFaults(hushed: boolean): void {
  areHushed = hushed;
}

/** Logs a bug or an outage by its message and stack alone: a database error carries its whole connection. */
export function faultLog(context: string, about?: About): (error: unknown) => void {
  return (error) => {
    if (areHushed) return;
    log('error', context, messageOf(error), { ...about, stack: error instanceof Error ? error.stack : undefined });
  };
}

/** Nest names the context last. What it says of its own start is of no use to an operator. */
export const NEST_LOGGER: LoggerService = {
  log: noop,
  warn: (message: unknown, ...rest: unknown[]) => log('warn', contextIn(rest), messageOf(message)),
  error: (error: unknown, ...rest: unknown[]) => faultLog(contextIn(rest))(error),
};

const contextIn = (rest: unknown[]) => rest.findLast((one) => typeof one === 'string') ?? 'server';
