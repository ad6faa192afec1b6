import { inert } from '../../protocol/text.js';

const chunksOf = (response: Response) => (response.body ?? []) as AsyncIterable<Uint8Array>;

/** Null if it is longer than the limit, in which case the rest is never read. */
export async function textWithin(response: Response, limit: number): Promise<string | null> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunksOf(response)) {
    size += chunk.length;
    if (size > limit) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** The last lines of a log, without its colours. It holds no more than `limit` bytes and one chunk at a time. */
export async function endOfLog(response: Response, limit: number): Promise<string> {
  let end = Buffer.alloc(0);
  let isCut = false;
  for await (const chunk of chunksOf(response)) {
    isCut ||= end.length + chunk.length > limit;
    end = Buffer.concat([end, chunk]).subarray(-limit);
  }
  const text = new TextDecoder().decode(end).replace(/\r\n?/g, '\n').trimEnd();
  return inert(isCut ? text.slice(text.indexOf('\n') + 1) : text);
}

/** Actions, on GitHub and on Gitea, begins each line of a log with its time. */
export const withoutTimes = (log: string) => log.replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, '');
