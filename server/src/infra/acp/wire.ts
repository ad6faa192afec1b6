import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { Writable, type Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ndJsonStream, type Stream } from '@agentclientprotocol/sdk';

const MOST_REQUESTS = 500;
const MOST_CHARACTERS = 64_000_000;

/** About ten small messages, which take well under a millisecond. */
const BYTES_A_TURN = 2_048;

/** However fast an agent talks, the server answers its other callers in between. */
async function* paced(output: Readable): AsyncGenerator<Uint8Array> {
  for await (const chunk of output as AsyncIterable<Buffer>) {
    for (let at = 0; at < chunk.length; at += BYTES_A_TURN) {
      yield chunk.subarray(at, at + BYTES_A_TURN);
      await nextTurn();
    }
  }
}

/**
 * ACP over a process's pipes. A request is held until its answer is written, so an agent that asks without end, or
 * reads no answers, is cut off. The SDK bounds the size of one message.
 */
export function wireTo({ stdin, stdout }: ChildProcessWithoutNullStreams): Stream {
  const { readable, writable } = ndJsonStream(Writable.toWeb(stdin), ReadableStream.from(paced(stdout)));
  const writer = writable.getWriter();
  const sizes: number[] = [];
  let characters = 0;

  return {
    readable: readable.pipeThrough(
      new TransformStream({
        transform(message, next) {
          if ('method' in message && 'id' in message) {
            const size = JSON.stringify(message).length;
            characters += size;
            if (sizes.push(size) > MOST_REQUESTS || characters > MOST_CHARACTERS) {
              throw new Error('it sent more requests than could be answered');
            }
          }
          next.enqueue(message);
        },
      }),
    ),
    writable: new WritableStream({
      async write(message) {
        await writer.write(message);
        if (!('method' in message)) characters -= sizes.shift() ?? 0;
      },
    }),
  };
}
