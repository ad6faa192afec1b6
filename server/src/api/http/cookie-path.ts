import { digest } from '../../protocol/text.js';

// A browser sends a cookie to every port of its host, and an agent can listen on one. So without HTTPS, a session's
// cookie is set for a path that nobody can guess. Only Sluice's own page is told it, and asks for everything under it.

const COOKIE_PATH = /^\/_\/[\da-f]{32}(?=\/)/;

export const cookiePathOf = (session: string) => `/_/${digest(`path ${session}`).slice(0, 32)}`;

/** Routes, and so the log, never see it. */
export const withoutCookiePath = ({ url = '/' }: { url?: string }) => url.replace(COOKIE_PATH, '');
