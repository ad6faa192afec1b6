import { mentionAt } from '../src/features/card/mention';
import { isSafeToParse, piecesOf } from '../src/ui/markdown-pieces';

test.each([
  ['paragraphs', 'Some words.\n\n'.repeat(5000)],
  ['one line', 'word '.repeat(20_000)],
  ['no spaces', `a${'𠮷'.repeat(20_000)}`],
])('a long text of %s is cut into short pieces, and nothing is lost', (_, text) => {
  const pieces = [...piecesOf(text, -1234)].map((piece) => piece.text);

  expect(pieces.join('')).toBe(text);
  expect(pieces.filter((piece) => piece.length > 9000 || !piece.isWellFormed())).toEqual([]);
});

test('fenced code stays code, however long it is and whatever shorter fence it holds', () => {
  const pieces = [...piecesOf(`Before\n\`\`\`\`md\n${'```\n# a\n'.repeat(2000)}\`\`\`\`\nAfter`)];

  expect(pieces.map(({ kind }) => kind).join(' ')).toMatch(/^prose( code){2,} prose$/);
});

test('what would keep the parser busy is not given to it, and ordinary writing is', () => {
  const table = (columns: number, rows: number) =>
    `${'|a'.repeat(columns)}\n${'|-'.repeat(columns)}\n${'a\r'.repeat(rows)}`;
  const hostile = ['>'.repeat(2000), '- > '.repeat(50), '*a **a '.repeat(500), '!['.repeat(1000), table(200, 200)];

  expect(hostile.filter(isSafeToParse)).toEqual([]);
  expect([table(6, 40), '- **One** [link](a)\n  - `two_words`\n'.repeat(50)].every(isSafeToParse)).toBe(true);
});

test('an @ offers names after a space or Chinese text, and not inside an address', () => {
  const people = [{ name: 'team lead' }, { name: 'lead' }, { name: '评审员' }];
  const offered = (text: string) => mentionAt(text, text.length, people)?.offered.map(({ name }) => name);

  expect(offered('Ask @LE')).toEqual(['lead', 'team lead']);
  expect(offered('请＠评')).toEqual(['评审员']);
  expect([offered('mail@le'), offered('@ lead'), offered('@lead is')]).toEqual([undefined, undefined, undefined]);
});

test('a diagram is one piece however long, and is code until its fence closes', () => {
  const source = 'a --> b\n'.repeat(1000);
  const kindsOf = (text: string) => [...piecesOf(text)].map(({ kind }) => kind);
  expect(kindsOf(`\`\`\`Mermaid\r\n${source}\`\`\`\r\nAfter\n~~~js\n1\n~~~`)).toEqual(['diagram', 'prose', 'code']);
  expect(kindsOf('```mermaid\nflowchart')).toEqual(['code']);
});
