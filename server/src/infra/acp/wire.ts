import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { Writable, type Readable } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ndJsonStream, type Stream } from '@agentclientprotocol/sdk';
import { JsonGauge } from '../../protocol/documents/json-gauge.js';

const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
const MOST_IN_A_MESSAGE = { depth: 1000, values: 1_000_000 };
const MOST_REQUESTS = 500;
const MOST_CHARACTERS = 64_000_000;

/** About ten small messages, which take well under a millisecond. */
const BYTES_A_TURN = 2_048;

async function* gauged(output: Readable): AsyncGenerator<Buffer> {
  let gauge = new JsonGauge(MOST_IN_A_MESSAGE);
  for await (const chunk of output as AsyncIterable<Buffer>) {
    for (const [index, piece] of chunk.toString('latin1').split('\n').entries()) {
      if (index > 0) gauge = new JsonGauge(MOST_IN_A_MESSAGE);
      const excess = gauge.add(piece);
      if (excess) throw new Error(`it sent a message that ${excess}`);
    }
    yield chunk;
  }
}

/** However fast an agent talks, the server answers its other callers in between. */
async function* paced(output: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array> {
  for await (const chunk of output) {
    for (let at = 0; at < chunk.length; at += BYTES_A_TURN) {
      yield chunk.subarray(at, at + BYTES_A_TURN);
      await nextTurn();
    }
  }
}

/**
 * ACP over a process's pipes. A request is held until its answer is written, so an agent that asks without end, or
 * reads no answers, is cut off.
 */
export function wireTo({ stdin, stdout }: ChildProcessWithoutNullStreams): Stream {
  const { readable, writable } = ndJsonStream(Writable.toWeb(stdin), ReadableStream.from(paced(gauged(stdout))), {
    maxMessageBytes: MAX_MESSAGE_BYTES,
  });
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
