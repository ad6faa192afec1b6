import { join } from 'node:path';
import { shipped } from '../config/paths.js';

/** In the data folder. They are about this machine's user and not the server, so they are in no backup and stop no restore. */
export const USERS_FOLDERS = ['sessions', 'hooks'];

export const sessionsFolderIn = (home: string) => join(home, 'sessions');

export const SHIPPED_TOOLS = shipped('specialists/sessions/tools.yaml');

export const ownToolsIn = (home: string) => join(sessionsFolderIn(home), 'tools.yaml');
