import { takeWhile } from 'es-toolkit';
import type { Combination, Landing } from '../../protocol/delivery.js';
import { entriesIn } from './output.js';
import { AS_SLUICE, askGit, plainGit } from './plain-git.js';

/** A commit that took a card's change into the base. */
export type Arrival = Combination & Pick<Landing, 'method'>;

/** Every commit that is pushed for a card is noted first, so that it is known again however late it arrives. */
export const landingRef = (cardId: string, commit: string) => `refs/landings/${cardId}/${commit}`;

/** Joins cards' commits with the base, in the mirror and with no checkout. */
export class Merges {
  constructor(private readonly mirror: string) {}

  /** The files of the two together. They are of no use unless there is no conflict. */
  async join(base: string, commit: string): Promise<{ tree: string; isClean: boolean; conflicts: string[] }> {
    const args = ['merge-tree', '--write-tree', '--name-only', '-z', base, commit];
    // A second part, of messages, follows only a merge that is not clean. Some such merges name no file.
    const [names = '', messages] = (await plainGit(this.mirror, args, 1)).toString().split('\0\0');
    const [tree = '', ...conflicts] = entriesIn(`${names}\0`).filter(Boolean);
    if (!tree) throw new Error('git could not merge the card with the base.');
    return { tree, isClean: messages === undefined, conflicts };
  }

  commit(tree: string, parents: string[], message: string): Promise<string> {
    const lineage = parents.flatMap((parent) => ['-p', parent]);
    return askGit(this.mirror, ...AS_SLUICE, 'commit-tree', '-m', message, ...lineage, tree);
  }

  /** The noted commit that the base holds, if it holds one. */
  async arrivalOf(cardId: string, base: string): Promise<Arrival | null> {
    const format = '--format=%(objectname) %(tree) %(parent)';
    const line = await askGit(
      this.mirror,
      'for-each-ref',
      '--count=1',
      `--merged=${base}`,
      format,
      landingRef(cardId, ''),
    );
    const [commit, tree, onto, merged] = line.split(' ');
    return commit && tree && onto ? { commit, tree, onto, method: merged ? 'merge' : 'squash' } : null;
  }

  /** The oldest commit of the base's own line that holds this one. */
  async mergeOf(commit: string, base: string): Promise<Pick<Combination, 'commit' | 'tree'>> {
    const since = async (...walk: string[]) =>
      (await askGit(this.mirror, 'rev-list', ...walk, `${commit}..${base}`)).split('\n');
    const [line, descendants] = await Promise.all([since('--first-parent', '--parents'), since('--ancestry-path')]);
    const holders = new Set(descendants);
    const [oldest, parent] = line.findLast((one) => holders.has(one.split(' ')[0] ?? ''))?.split(' ') ?? [];
    const found = !oldest || parent === commit ? commit : oldest;
    return { commit: found, tree: await this.treeOf(found) };
  }

  /** The base before `commit` took `head` in. A rebase adds a copy of each commit, with its author, date and subject. */
  async baseBefore(commit: string, head: string): Promise<string> {
    const walk = async (...range: string[]) => {
      const lines = await askGit(this.mirror, 'rev-list', '--no-commit-header', '--format=%H %ae %at %s', ...range);
      return lines
        .split('\n')
        .flatMap((line) => (line ? { id: line.replace(/ .*/, ''), mark: line.replace(/^\w+/, '') } : []));
    };
    const originals = await walk('--ignore-missing', '--no-merges', head, `^${commit}`);
    const marks = new Set(originals.map(({ mark }) => mark));
    const line = await walk('--first-parent', `--max-count=${originals.length}`, commit);
    const oldestCopy = takeWhile(line, ({ mark }) => marks.has(mark)).at(-1);
    return askGit(this.mirror, 'rev-parse', `${oldestCopy?.id ?? commit}^`);
  }

  treeOf(commit: string): Promise<string> {
    return askGit(this.mirror, 'rev-parse', `${commit}^{tree}`);
  }

  /** Whether `ancestor` is `commit`, or in its history. */
  async holds(commit: string, ancestor: string): Promise<boolean> {
    return (await askGit(this.mirror, 'rev-list', '-1', ancestor, `^${commit}`)) === '';
  }
}
