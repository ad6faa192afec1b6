import { SetupError } from './config/setup-error.js';

/** The database, Redis or another node is out of reach, or the disk is full, for a cause that may pass. */
export class Outage extends SetupError {
  /** GraphQL passes these on to the caller. */
  readonly extensions = { code: 'unavailable' };
}

/** Prisma stamps its version on whatever a query fails with. Neither kind says anything of the work in hand. */
export const isOutage = (error: unknown) =>
  error instanceof Outage || (error instanceof Error && 'clientVersion' in error);
