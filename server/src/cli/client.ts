import { dataFolder, setting } from '../infra/config/paths.js';
import { readServerFile } from '../infra/config/server-file.js';
import { messageOf } from '../protocol/text.js';
import { postJson } from './http.js';
import { Failure } from './output.js';

export interface Reply {
  data?: { result: unknown } | null;
  errors?: { message: string; extensions?: { code?: string } }[];
}

/** The server to ask, and as whom. The owner's token goes only to the owner's own server. */
export function connection(): { url: string; token: string } {
  // Set but empty is a token that failed to arrive, and must not fall back to the owner's.
  const [url, token] = [setting('URL'), process.env.SLUICE_TOKEN];
  if (url && token !== undefined) return { url, token };

  const own = readServerFile(dataFolder());
  if (url && url.replace(/\/$/, '') !== own?.url)
    throw new Failure('unauthenticated', 'SLUICE_URL is set, and SLUICE_TOKEN is not.');
  if (!own) throw noServer();
  return { url: own.url, token: token ?? own.token };
}

/** Runs a GraphQL operation whose one field is aliased as `result`. */
export async function query<Result>(operation: string, variables: object = {}, signal?: AbortSignal): Promise<Result> {
  const { url, token } = connection();
  let reply: Reply;
  try {
    const { body } = await postJson(new URL('/graphql', url), token, { query: operation, variables }, signal);
    reply = JSON.parse(body) as Reply;
  } catch (error) {
    throw noAnswer(url, messageOf(error));
  }
  return resultOf(reply) as Result;
}

export const noServer = () =>
  new Failure('unavailable', `No server is running in ${dataFolder()}. Start one with: sluice up`);

export const noAnswer = (url: string, why: string) =>
  new Failure('unavailable', `No answer from Sluice at ${url} (${why}). Is it running?`);

export function resultOf(reply: Reply): unknown {
  const [error] = reply.errors ?? [];
  if (error || !reply.data)
    throw new Failure(error?.extensions?.code ?? 'failed', error?.message ?? JSON.stringify(reply));
  return reply.data.result;
}

/** The selection for a mutation's refusal, which `mutate` turns into a failure. */
export const REFUSAL = '... on Refusal { refused: code, why: message, around: gate }';

export async function mutate<Result extends object>(
  operation: string,
  variables: object = {},
  signal?: AbortSignal,
): Promise<Result> {
  const result = await query<Result | { refused: string; why: string; around: string | null }>(
    operation,
    variables,
    signal,
  );
  if ('refused' in result) throw new Failure(result.refused, result.why, result.around);
  return result;
}
