import { Logger } from '@nestjs/common';

/** Logs a bug or an outage by its stack alone. A database error carries its whole connection, which is not for a log. */
export function faultLog(context: string): (error: unknown) => void {
  const logger = new Logger(context);
  return (error) => logger.error(error instanceof Error ? error.stack : String(error));
}
