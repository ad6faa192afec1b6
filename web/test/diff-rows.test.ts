import { stretchOf } from '../src/features/review/lines';
import { rowsOf } from '../src/features/review/rows';
import { branchesOf } from '../src/features/review/tree';
import { changedWords, piecesOf } from '../src/features/review/words';
import type { ChangedFile, Remark } from '../src/features/review/review.operations';

const fileAt = (path: string) => ({ path, kind: 'text', status: 'modified' }) as ChangedFile;
const hunkOf = (text: string) => ({ oldStart: 10, oldLines: 3, newStart: 10, newLines: 4, text });

test('split rows set each added line beside the removed line in its place', () => {
  const { pairs } = stretchOf(hunkOf('-a\n-b\n+A\n c\n+d\n-e\n+E\n+F'));
  expect(pairs.map(([old, now]) => `${old?.text ?? '_'}${now?.text ?? '_'}`).join(' ')).toBe('aA b_ cc _d eE _F');
});

test('only the changed words are marked, in Chinese too, and none in a line that was rewritten', () => {
  const marked = (before: string, after: string) => {
    const [, line] = stretchOf(hunkOf(`-${before}\n+${after}`)).lines;
    return piecesOf(after, changedWords(line!)).flatMap(({ text, className }) => (className ? text : []));
  };
  expect(marked('round(cents * 1.1)', 'floor(cents * 1.1)')).toEqual(['floor']);
  expect(marked('折扣按元计算😀', '折扣按分计算😁')).toEqual(['分', '😁']);
  expect(marked('return total;', 'throw new Error()')).toEqual([]);
});

test('a remark stands under its line, or at the top of its file, or at the top of the page', () => {
  const remark = (id: string, path: string | null, line: number) =>
    ({ kind: 'remark', remark: { id, path, line, side: 'new', isPlaced: true } as Remark }) as const;
  const rows = rowsOf({
    files: [fileAt('a.js')],
    patches: new Map([['a.js', { path: 'a.js', leftOut: null, length: 20, hunks: [hunkOf(' a\n-b\n+B\n+C\n d')] }]]),
    asides: [remark('on', 'a.js', 11), remark('hidden', 'a.js', 2), remark('elsewhere', 'b.js', 1)],
    isFolded: () => false,
    isSplit: false,
  });
  const told = rows.map((row) =>
    row.kind === 'remark' ? row.remark.id : row.kind === 'gap' ? row.gap.count : row.kind,
  );
  expect(told.join(' ')).toBe('overview elsewhere heading hidden 9 line line line on line line 7 space');
});

test('folders that hold only one folder share a row of the tree', () => {
  const files = ['a/b/c/1.js', 'a/b/c/2.js', 'a/b/d/3.js', 'top.js'].map(fileAt);
  const names = branchesOf(files, new Set(['a/b/d/'])).map(({ name, depth }) => `${depth} ${name}`);
  expect(names).toEqual(['0 a/b', '1 c', '2 1.js', '2 2.js', '1 d', '0 top.js']);
});
