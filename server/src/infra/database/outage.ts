import { SetupError } from '../config/setup-error.js';

/** The database is out of reach, for a cause that may pass. */
export class Outage extends SetupError {}
