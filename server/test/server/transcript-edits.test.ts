import { TranscriptWriter } from '../../src/app/runs/transcript.writer.js';
import { editsOf } from '../../src/infra/acp/edits.js';
import { Mask } from '../../src/protocol/secrets.js';

const diff = (oldText, newText) => ({ type: 'diff', path: '/work/a.js', oldText, newText });

test("a file's hunks add up, a diff that is sent twice counts once, and a file with no diff has no counts", () => {
  const hunks = [diff('a\nb\n', 'a\nc\nd\n'), diff(null, 'e')];

  expect(editsOf({ proposal: hunks, content: hunks }, ['a.js', '/work/a.js', '/tmp/b'], '/work')).toEqual([
    { path: 'a.js', added: 3, removed: 1 },
    { path: '/tmp/b', added: null, removed: null },
  ]);
});

test('one huge chunk becomes entries that fit a page, and no character is cut in two', async () => {
  const [written, said] = [[], `a${'𠮷'.repeat(100_000)}`];
  const writer = new TranscriptWriter(new Mask([]), async (entries) => written.push(...entries));
  writer.add({ kind: 'message', text: said });
  await writer.endTurn();

  expect(written.map(({ text }) => text).join('')).toBe(said);
  expect(written.filter(({ text }) => text.length > 32_000 || !text.isWellFormed())).toEqual([]);
});
