import { ConsoleLogger, Logger } from '@nestjs/common';
import { credentialsIn, Mask } from '../protocol/secrets.js';

/** Hides the credentials in the server's own environment, some of which agents are given. */
export const serverMask = new Mask(credentialsIn(process.env));

let logMask = serverMask;

/** A process has one log, so this holds for all that it writes from now on. */
export function hideFromLog(mask: Mask): void {
  logMask = logMask.and(mask);
}

/** Whatever Sluice or Nest logs goes through here. */
export class MaskedLogger extends ConsoleLogger {
  constructor() {
    super({ logLevels: ['error', 'warn'] });
  }

  override error(...parts: [unknown, ...unknown[]]): void {
    super.error(...masked(parts));
  }

  override warn(...parts: [unknown, ...unknown[]]): void {
    super.warn(...masked(parts));
  }
}

function masked([message, ...rest]: [unknown, ...unknown[]]): [unknown, ...unknown[]] {
  const hide = (part: unknown) => (part === undefined ? part : logMask.text(stackOf(part)));
  return [hide(message), ...rest.map(hide)];
}

/** A database error carries its whole connection, which is not for a log. */
const stackOf = (error: unknown) => (error instanceof Error ? (error.stack ?? error.message) : String(error));

/** Logs a bug or an outage by its stack alone. */
export function faultLog(context: string): (error: unknown) => void {
  const logger = new Logger(context);
  return (error) => logger.error(stackOf(error));
}
