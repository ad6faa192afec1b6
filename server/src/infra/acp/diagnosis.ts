import { RequestError } from '@agentclientprotocol/sdk';
import { fitsAny, signInAdvice, WORDED_FAILURES, type Agent } from '../../protocol/agent.js';
import { clip, messageOf } from '../../protocol/text.js';
import { AgentFailure } from './agent-failure.js';
import { resetTimeIn } from './reset-time.js';

type Kind = (typeof WORDED_FAILURES)[number];

const LONGEST_ERROR = 2000;

/** ACP's own codes, and the HTTP statuses that Gemini passes on as codes. It gives 500 to any error without one. */
const CODES: Record<number, Kind> = {
  [-32000]: 'not_signed_in',
  [-32003]: 'usage_limit',
  401: 'not_signed_in',
  429: 'usage_limit',
};

/** For a status whose words say nothing more. No retry could mend a redirect, or a model that is not there. */
function kindOfStatus(code: number): AgentFailure['kind'] {
  if (code === 403) return 'not_signed_in';
  if (code === 404 || (code >= 300 && code < 400)) return 'misconfigured';
  return code === 408 || (code >= 500 && code < 600) ? 'provider_error' : 'crashed';
}

/** A number counts as a status only where it is called one, or leads its phrase: ports and line numbers do not. */
const status = (digits: string) => String.raw`(^|(status|code|error|http|details)\W{1,4})${digits}(?![\w.]\w)\b`;

const GENERIC: Record<Kind, RegExp> = {
  usage_limit: anyOf(
    status('(429|402)'),
    '(usage|rate|spend(ing)?|session|weekly|daily|monthly)[ _-]?limit',
    '(?<!disk )quota',
    'too many requests|resource.exhausted|hit your limit|credit balance|out of credits',
  ),
  not_signed_in: anyOf(
    status('401'),
    'unauthori[sz]ed|unauthenticated|authentication[ _](required|failed|error)|not (logged|signed) in',
    '(invalid|incorrect|missing|expired)[ _](x-)?(api[ _-]?key|credentials|access token)',
    'api key (is )?(not valid|invalid|missing)|token has expired',
  ),
  provider_error: anyOf(
    status(String.raw`5\d\d`),
    'overloaded|high demand|server[ _]error|service unavailable|bad gateway|gateway time-?out',
    'E(CONN(REFUSED|RESET)|NOTFOUND|TIMEDOUT|AI_AGAIN|NETUNREACH)',
    '(network|connection) (error|refused|reset)|(unable to|cannot) connect|fetch failed|socket hang up',
    'stream disconnected|request timed out',
  ),
};

/**
 * How an error begins when it is passed off as the model's message. A model that reports on the rate limits in a
 * user's code has the same words, but does not open with them in these forms.
 */
const ERROR_AS_MESSAGE = new RegExp(
  `^\\W{0,3}(${
    anyOf(
      'API Error[: ]+(\\d{3}|\\W|Connection|Request|Rate limit|Overloaded)',
      '(error: )?(unexpected status \\d{3}|exceeded retry limit|stream (error|disconnected))',
      '(error: )?\\d{3}:? (\\{|(too many requests|unauthorized|overloaded|service unavailable|internal server error)($|[.:,]))',
      "(error: )?you(['’]ve| have)? (hit|reached|exceeded) (your [\\w -]{0,30}(limit|quota)|the usage limit)",
      '(error: )?([\\w-]+ ){0,2}(usage limit|rate limit|quota) (reached|exceeded)($|\\s?[.:,;|!·∙(—–-]| for )',
      '(invalid api key|not logged in|credit balance is too low)($|\\s?[.:·∙])',
    ).source
  })`,
  'i',
);

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'i');
}

const kindOf = (agent: Agent, text: string) =>
  WORDED_FAILURES.find((kind) => GENERIC[kind].test(text) || fitsAny(agent.failures?.[kind], text));

function failure(agent: Agent, kind: AgentFailure['kind'], text: string, now: number): AgentFailure {
  if (kind === 'not_signed_in')
    return new AgentFailure(kind, `${text.replace(/(?<![.?!])$/, '.')} ${signInAdvice(agent)}`);
  return new AgentFailure(kind, text, { resetsAt: kind === 'usage_limit' ? resetTimeIn(text, now) : undefined });
}

/** An error with which a live agent answered. */
export function failureOfError(agent: Agent, error: unknown, now: number): AgentFailure {
  const { code = 0, data } = error instanceof RequestError ? error : {};
  const text = clip(`${messageOf(error)}${data ? ` ${JSON.stringify(data)}` : ''}`, LONGEST_ERROR);
  // -32000 is also JSON-RPC's code for any error of a server, so the words come first.
  const kind = code === -32000 ? (kindOf(agent, text) ?? CODES[code]) : (CODES[code] ?? kindOf(agent, text));
  // With a refused sign-in, agents attach their whole menu of ways to sign in.
  if (kind === 'not_signed_in' && code === -32000)
    return failure(agent, kind, clip(messageOf(error), LONGEST_ERROR), now);
  return failure(agent, kind ?? kindOfStatus(code), text, now);
}

/** An agent that has exited. Its standard error is a log, of which only the last line tells why. */
export function failureOfExit(agent: Agent, exit: string, log: string, now: number): AgentFailure {
  const lastLine = log.trim().split('\n').at(-1) ?? '';
  return failure(agent, kindOf(agent, lastLine) ?? 'crashed', `${exit}\n${log}`.trim(), now);
}

/** A turn that ended as if all were well. `isMarked` is the agent's own sign that it failed. */
export function failureOfTurn(agent: Agent, lastWords: string, isMarked: boolean, now: number) {
  const text = lastWords.trim();
  // The error may follow what the model had said before it.
  const last = text.split('\n\n').at(-1) ?? '';
  if (isMarked) {
    const kind = kindOf(agent, last) ?? 'provider_error';
    return failure(agent, kind, clip(last, LONGEST_ERROR) || 'The turn failed, and the agent did not say why.', now);
  }
  const isError = text.length < 1000 && last === text && ERROR_AS_MESSAGE.test(text);
  const kind = isError ? kindOf(agent, text) : WORDED_FAILURES.find((one) => fitsAny(agent.failures?.[one], text));
  return kind && failure(agent, kind, clip(text, LONGEST_ERROR), now);
}
