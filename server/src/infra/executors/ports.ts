import { randomInt } from 'node:crypto';
import { connect } from 'node:net';
import getPort from 'get-port';

/** Below the ports that Linux and macOS give to outgoing connections, which could take one before it is used. */
const RANGE = [20_000, 32_768] as const;

const held = new Set<number>();

/** A free port, which no other live command has been given. */
export async function holdPort(): Promise<{ port: number; release: () => void }> {
  const candidates = Array.from({ length: 20 }, () => randomInt(...RANGE));
  const port = await getPort({ port: candidates, exclude: held, host: '127.0.0.1' });
  if (held.has(port)) return holdPort();
  held.add(port);
  return { port, release: () => held.delete(port) };
}

/** On either of the loopback addresses, as a browser tries both. */
export const isListening = (port: number) =>
  new Promise<boolean>((resolve) => {
    const socket = connect({ host: 'localhost', port, autoSelectFamily: true });
    socket.once('error', () => resolve(false));
    socket.once('connect', () => {
      socket.destroy();
      resolve(true);
    });
  });
