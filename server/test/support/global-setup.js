import { reserveClusterFolder } from './blank-cluster.js';
import { startTroupe } from './troupe.js';

/** What all the files of one run of Jest share. */
export default async function setUp() {
  reserveClusterFolder();
  await startTroupe();
}
