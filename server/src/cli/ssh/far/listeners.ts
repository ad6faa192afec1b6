import { existsSync, readFileSync } from 'node:fs';

const LISTENING = '0A';

/** Only Linux has these. */
const TABLES = ['/proc/net/tcp', '/proc/net/tcp6'];

const readTables = () => TABLES.map((path) => (existsSync(path) ? readFileSync(path, 'utf8') : '')).join('');

/** Whether something listens on this port of every address, as sshd does with `GatewayPorts yes`, whatever it is asked. */
export function isOpenToNetwork(port: number, tables = readTables()): boolean {
  return tables.split('\n').some((row) => {
    const [, local = '', , state] = row.trim().split(/\s+/);
    const [address = '', hexPort = ''] = local.split(':');
    return state === LISTENING && /^0+$/.test(address) && parseInt(hexPort, 16) === port;
  });
}
