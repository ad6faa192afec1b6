import { inOrder, type Rule } from './rules.js';

/** Not metadata, without which no path could be followed through a hidden folder. */
const READ = 'file-read-data file-read-xattr';

/** Seatbelt cannot take paths away, so this denies what bubblewrap leaves out. Of two lines, the later holds. */
const PREAMBLE = `(version 1)
(allow default)
(deny ${READ} file-write*)
(allow ${READ} (literal "/") (subpath "/dev"))
(allow file-write* (regex #"^/dev/(null|zero|tty|ptmx|ttys[0-9]+|dtracehelper|stdout|stderr|fd/[0-9]+)$"))
(deny network-outbound (remote unix-socket))
(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))
(deny signal process-info*)
(allow signal process-info* (target same-sandbox))
(deny appleevent-send lsopen job-creation)`;

const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** The profile for `sandbox-exec`. It has no private folders, and so hides those. */
export const seatbeltProfile = (rules: readonly Rule[]) => [PREAMBLE, ...inOrder(rules).flatMap(linesOf)].join('\n');

function linesOf({ path, right, isFolder }: Rule): string[] {
  const where = `(${isFolder ? 'subpath' : 'literal'} ${quoted(path)})`;
  const sockets = `network-outbound (remote unix-socket ${where})`;
  if (right === 'read') return [`(allow ${READ} ${where})`, `(deny file-write* ${where})`];
  if (right !== 'write') return [`(deny ${READ} file-write* ${where})`, `(deny ${sockets})`];
  const allowed = `(allow ${READ} file-write* ${where})`;
  // A folder that was renamed, or swapped for a link, would take the next sandbox's rule somewhere else.
  return isFolder ? [allowed, `(allow ${sockets})`, `(deny file-write-unlink (literal ${quoted(path)}))`] : [allowed];
}
