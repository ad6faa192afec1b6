import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { Readable, Writable } from 'node:stream';
import { ndJsonStream, type Stream } from '@agentclientprotocol/sdk';

const MOST_REQUESTS = 500;
const MOST_CHARACTERS = 64_000_000;

/**
 * ACP over a process's pipes. A request is held until its answer is written, so an agent that asks without end, or
 * reads no answers, is cut off. The SDK bounds the size of one message.
 */
export function wireTo({ stdin, stdout }: ChildProcessWithoutNullStreams): Stream {
  const { readable, writable } = ndJsonStream(
    Writable.toWeb(stdin),
    Readable.toWeb(stdout) as ReadableStream<Uint8Array>,
  );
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
