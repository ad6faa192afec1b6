import { readConfig } from '../../src/fitness/config.js';
import { findTampering } from '../../src/fitness/tampering/tampering.js';

/** The findings for `edits` made to the files of `base`. An edit of null deletes the file. */
export function judge(base, edits, rules = {}, onRead = () => {}) {
  const statusOf = (path) => (edits[path] === null ? 'deleted' : path in base ? 'modified' : 'added');
  const reader = (files) => async (path) => {
    onRead(path);
    return files[path] ?? null;
  };
  return findTampering(
    {
      files: Object.keys(edits).map((path) => ({ path, status: statusOf(path) })),
      before: reader(base),
      after: reader({ ...base, ...edits }),
    },
    { tests: readConfig('').tests, protected: [], commands: [], ...rules },
  );
}

/** The findings for one replacement in one file. An empty `from` appends. */
export function judgeEdit(base, path, from, to, rules) {
  if (!base[path].includes(from)) throw new Error(`${path} does not hold ${from}`);
  return judge(base, { [path]: from ? base[path].replace(from, () => to) : base[path] + to }, rules);
}

export const naming = (path, words = '') => [expect.stringMatching(new RegExp(`^${path} .*${words}`))];
