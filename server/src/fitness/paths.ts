import { posix } from 'node:path';

/** A file or folder as a rule file names it, such as `./src/`, in the form that git gives. The root is `.`. */
export const normalPath = (path: string) => posix.normalize(path.trim()).replace(/\/$/, '');
