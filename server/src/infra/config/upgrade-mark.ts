import { join } from 'node:path';

/** Until a data folder has it, its mirrors may hold commits of cards that the database lacks. */
export const upgradeMarkIn = (home: string) => join(home, 'upgraded');
