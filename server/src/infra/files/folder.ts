import { closeSync, constants, lstatSync, mkdirSync, openSync, readdirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';

const AS_FOLDER = constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW;

/** A name on the way to a file is a symbolic link. */
export class LinkInTheWay extends Error {}

/**
 * An open folder. Node has no `openat`, but Linux reaches an open folder by its descriptor, so nothing that becomes of
 * the names that led here can send a later call elsewhere. On other systems only the sandbox stops that.
 */
export class Folder {
  private readonly descriptor: number;
  private readonly address: string;

  constructor(path: string) {
    this.descriptor = openSync(path, AS_FOLDER);
    this.address = process.platform === 'linux' ? `/proc/self/fd/${this.descriptor}` : path;
  }

  /** The path of one of its entries. Pass it only to calls that do not follow a link at a path's end. */
  at(name: string): string {
    return join(this.address, name);
  }

  look(name: string) {
    return lstatSync(this.at(name), { throwIfNoEntry: false, bigint: true });
  }

  entries(): Dirent[] {
    return readdirSync(this.address, { withFileTypes: true });
  }

  /** Goes down one name at a time, through no link. With `makes`, it makes the folders that are missing. */
  within<T>([name, ...rest]: string[], work: (folder: Folder) => T, { makes = false } = {}): T {
    if (name === undefined) return work(this);
    const found = this.look(name);
    if (found?.isSymbolicLink()) throw new LinkInTheWay(name);
    if (!found && makes) mkdirSync(this.at(name));
    const inner = new Folder(this.at(name));
    try {
      return inner.within(rest, work, { makes });
    } finally {
      inner.close();
    }
  }

  /** The same, as far as the folder that holds `path`. `work` is also given the last name. */
  beside<T>(path: string, work: (folder: Folder, name: string) => T, options?: { makes: boolean }): T {
    const names = path.split('/');
    const last = names.pop() ?? '';
    return this.within(names, (folder) => work(folder, last), options);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
