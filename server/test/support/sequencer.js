import { basename } from 'node:path';
import Sequencer from '@jest/test-sequencer';

/** Files that take long for their size. With no timings yet, Jest goes by size, and would end on one of these alone. */
const SLOW = [
  'team',
  'real-agents',
  'chaos',
  'lifecycle',
  'roles',
  'processes',
  'outage',
  'restarts',
  'waiting',
  'real-agents-signed-out',
  'python',
  'spanning',
];

const isSlow = ({ path }) => SLOW.includes(basename(path, '.test.ts'));

export default class SlowFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).toSorted((one, other) => isSlow(other) - isSlow(one));
  }
}
