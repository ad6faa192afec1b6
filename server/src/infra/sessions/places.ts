import { join } from 'node:path';
import { shipped } from '../config/paths.js';

/** In the data folder. It is about this machine's user and not the server, so it is in no backup and stops no restore. */
export const SESSIONS_FOLDER = 'sessions';

export const sessionsFolderIn = (home: string) => join(home, SESSIONS_FOLDER);

export const SHIPPED_TOOLS = shipped('specialists/sessions/tools.yaml');

export const ownToolsIn = (home: string) => join(sessionsFolderIn(home), 'tools.yaml');
