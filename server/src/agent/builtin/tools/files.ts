import { existsSync } from 'node:fs';
import { appendFile, mkdir, stat, truncate, writeFile } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { z } from 'zod';
import { clip } from '../../../protocol/text.js';
import { image } from '../messages.js';
import { readBytes, readText } from './paths.js';
import { defineTool, type Action, type Output, type Place } from './tool.js';

const LONGEST_LINE = 1000;
const IMAGE = /\.(png|jpe?g|gif|webp)$/i;

const PATH = z.string().min(1);
const COUNT = z.number().min(1);

export const read = defineTool({
  name: 'read',
  description: 'Reads a text file, with line numbers, or shows an image.',
  kind: 'read',
  readsOnly: true,
  input: z.object({ path: PATH, offset: z.number().describe('The first line').nullish(), limit: COUNT.nullish() }),
  async prepare({ offset, limit, ...input }, { cwd, guard, room }) {
    const path = resolve(cwd, input.path);
    async function run(): Promise<Output> {
      const format = IMAGE.exec(path)?.[1]?.toLowerCase().replace('jpg', 'jpeg');
      if (!format) return { text: numbered(await readText(path), Math.max(offset ?? 1, 1), limit ?? Infinity, room) };
      return { text: 'It follows.', images: [image((await readBytes(path)).toString('base64'), `image/${format}`)] };
    }
    return { title: `Read ${relative(cwd, path)}`, path, asks: !(await guard.isOpen(path)), run };
  },
});

/** Whole lines, as many as there is room for. */
function numbered(content: string, first: number, limit: number, room: number): string {
  const lines = content.replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/);
  let [shown, next] = ['', Math.floor(first)];
  for (const line of lines.slice(next - 1, next - 1 + limit)) {
    const row = `${next}\t${clip(line, LONGEST_LINE)}\n`;
    if (shown && shown.length + row.length > room - 100) break;
    shown += row;
    next++;
  }
  if (!shown) return `The file has only ${lines.length} lines.`;
  return next > lines.length ? shown : `${shown}[It has ${lines.length} lines. Read on with offset ${next}.]`;
}

export const edit = defineTool({
  name: 'edit',
  description: 'Replaces exact text in a file. It must occur once, unless `all` is set.',
  kind: 'edit',
  readsOnly: false,
  input: z.object({ path: PATH, old: z.string().min(1), new: z.string(), all: z.boolean().nullish() }),
  prepare: (input, place) =>
    change(place, input.path, (before) => {
      if (before === null) throw new Error(`There is no file ${input.path}. Make it with write.`);
      const pieces = before.split(
        before.includes(withEndsOf(before, input.old)) ? withEndsOf(before, input.old) : input.old,
      );
      if (pieces.length === 1) throw new Error('That text is not in the file. Read it again, and copy it exactly.');
      if (pieces.length > 2 && !input.all)
        throw new Error(`That text occurs ${pieces.length - 1} times. Give more of what is around it, or set all.`);
      return pieces.join(withEndsOf(before, input.new));
    }),
});

export const write = defineTool({
  name: 'write',
  description: 'Makes a file and its folders, or replaces all of one.',
  kind: 'edit',
  readsOnly: false,
  input: z.object({ path: PATH, content: z.string() }),
  prepare: ({ path, content }, place) => change(place, path, (before) => withEndsOf(before ?? '', content)),
});

/** The model is shown no carriage returns, and so writes none. */
const withEndsOf = (file: string, words: string) =>
  /^[^\n]*\r\n/.test(file) ? words.replace(/\r?\n/g, '\r\n') : words;

async function change(
  { cwd, guard }: Place,
  typed: string,
  rewrite: (before: string | null) => string,
): Promise<Action> {
  const path = resolve(cwd, typed);
  const present = async () => (existsSync(path) ? readText(path) : null);
  // Whether some text is in a file that is not open must not be told before anyone is asked.
  const oldText = (await guard.isOpen(path)) ? await present() : undefined;
  const diff =
    oldText === undefined ? undefined : ({ type: 'diff', path, oldText, newText: rewrite(oldText) } as const);
  async function run(): Promise<Output> {
    const before = await present();
    if (diff && before !== oldText) throw new Error('The file changed while this waited to be allowed. Read it again.');
    const after = rewrite(before);
    await mkdir(dirname(path), { recursive: true });
    await overwrite(path, Buffer.from(after));
    return { text: `Saved ${typed}.` };
  }
  return { title: `${oldText === null ? 'Write' : 'Edit'} ${relative(cwd, path)}`, path, diff, asks: true, run };
}

/** `writeFile` alone empties the file first, and on a full disk leaves it so. This takes the room before it changes a byte. */
async function overwrite(path: string, bytes: Buffer): Promise<void> {
  const size = existsSync(path) ? (await stat(path)).size : 0;
  await appendFile(path, bytes.subarray(size)).catch(async (error: unknown) => {
    await Promise.allSettled([truncate(path, size)]);
    throw error;
  });
  await writeFile(path, bytes, { flag: 'r+' });
  await truncate(path, bytes.length);
}
