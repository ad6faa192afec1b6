import { messageOf } from '../../protocol/text.js';
import { SetupError } from '../config/setup-error.js';

/** The database is out of reach, for a cause that may pass. */
export class Outage extends SetupError {}

export function throwOutage(error: unknown): never {
  throw new Outage(messageOf(error));
}
