import { Buffer } from 'node:buffer';
import { invalid, type Refusal } from '../refusal.js';
import { clip } from '../text.js';

export const RECIPIENTS = ['agents', 'checks', 'both'] as const;
export type Recipients = (typeof RECIPIENTS)[number];

export const MOST_SECRETS = 50;
/** All of a board's secrets must fit in one environment, which on macOS holds 1 MB. */
const MOST_BYTES = 8192;
/** Anything shorter would be masked all over the place. */
const FEWEST_CHARACTERS = 6;

/** What Sluice sets itself, and what decides which code a process loads or where it connects. */
const RESERVED = [
  /^(SLUICE|LD|DYLD|GIT|XDG|LC|BASH|SSH)_/,
  /^(PATH|HOME|PORT|CI|USER|LOGNAME|SHELL|SHELLOPTS|BASHOPTS|ENV|IFS|CDPATH|PS4|PWD|TMPDIR|LANG|TERM|ZDOTDIR)$/,
  /^(NODE_(OPTIONS|PATH)|PYTHON(PATH|HOME|STARTUP)|PERL5(OPT|LIB)|RUBY(OPT|LIB)|JAVA_TOOL_OPTIONS|GCONV_PATH)$/,
  /^(GLIBC_TUNABLES|LOCPATH|NO_PROXY|__PROTO__)$/,
];

export function denySecretName(name: string): Refusal | undefined {
  // What is not a name may be the value, pasted in by mistake, so it is not repeated.
  if (!/^[A-Za-z_]\w{0,99}$/.test(name))
    return invalid("A secret's name is up to 100 letters, digits and underscores, as in NPM_TOKEN.");
  const isReserved = RESERVED.some((pattern) => pattern.test(name.toUpperCase()));
  return isReserved ? invalid(`${clip(name, 40)} decides how commands run, so it cannot be a secret.`) : undefined;
}

export function denySecretValue(value: string): Refusal | undefined {
  if (value.trim().length < FEWEST_CHARACTERS)
    return invalid(`A secret needs at least ${FEWEST_CHARACTERS} characters, or it could not be masked.`);
  if (Buffer.byteLength(value) > MOST_BYTES) return invalid(`A secret holds at most ${MOST_BYTES} bytes.`);
  const isText = value.isWellFormed() && !/[^\P{Cc}\t\r\n]/u.test(value);
  return isText ? undefined : invalid('A secret must be plain text. Encode it first, as with base64.');
}
