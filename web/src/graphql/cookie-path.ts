import { readStored } from '../ui/stored';
import { COOKIE_PATH_KEY } from './take-cookie-path';

/** Without HTTPS, the browser sends the session's cookie only under a path that the server has told this origin alone. */
export const withCookie = (path: string) => readStored('localStorage', COOKIE_PATH_KEY) + path;
