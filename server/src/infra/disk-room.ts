import { statfsSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { messageOf } from '../protocol/text.js';
import { Outage } from './outage.js';

const MB = 2 ** 20;

/** Postgres panics if it cannot add 16 MB to its log. The gap between the two keeps work from stopping and starting. */
const TO_GO_ON = { megabytes: 64, files: 1000 };
const TO_START = { megabytes: 128, files: 2000 };

/** Anything may fail while it lasts, and no failure says anything of the work in hand. */
export class DiskFull extends Outage {}

function shortageIn(home: string, wanted: typeof TO_START): DiskFull | undefined {
  // The database may be on another disk, through a link.
  for (const folder of [home, join(home, 'postgres')]) {
    const [, disk] = attempt(() => statfsSync(folder));
    if (!disk) continue;
    const megabytes = Math.floor((disk.bavail * disk.bsize) / MB);
    const full = (has: string) => new DiskFull(`The disk that holds ${folder} is full: it has ${has}.`);
    // A file system that sets no limit reports a total of 0.
    if (disk.blocks > 0 && megabytes < wanted.megabytes)
      return full(`${megabytes} MB free, and Sluice needs ${TO_START.megabytes} MB`);
    if (disk.files > 0 && disk.ffree < wanted.files)
      return full(`room for ${disk.ffree} more files, and Sluice needs ${TO_START.files}`);
  }
  return undefined;
}

export const lackOfRoomToStart = (home: string) => shortageIn(home, TO_START);

export const lackOfRoom = (home: string) => shortageIn(home, TO_GO_ON);

/** As Node, git and Postgres say it. */
export const isOutOfSpace = (error: unknown) => /no space left on device|out of diskspace/i.test(messageOf(error));

/** For a write that has failed. What it had written may be gone by now, so the disk itself would not tell. */
export const blameDisk =
  (folder: string) =>
  (error: unknown): never => {
    throw isOutOfSpace(error) ? new DiskFull(`The disk that holds ${folder} is full.`) : error;
  };
