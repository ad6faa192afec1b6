import { Parser } from 'htmlparser2';
import { clip, inert } from '../../protocol/text.js';

export const MOST_TESTS = 100;

/** No runner nests this deep, and the parser slows down with every level. */
const MAX_DEPTH = 64;

interface Element {
  tag: string;
  name: string;
  classname: string;
}

/**
 * The names of the tests that failed or broke. The text may hold other output around the XML, or be cut short.
 * Only XML's own five entities and character references are decoded: a DTD is never read.
 */
export function failedTestsIn(text: string): string[] {
  const start = text.search(/<testsuites?[\s>]/);
  if (start < 0) return [];

  const names: string[] = [];
  const open: Element[] = [];
  const parser: Parser = new Parser(
    {
      onopentag(tag, { name = '', classname = '' }) {
        const test = open.at(-1);
        if ((tag === 'failure' || tag === 'error') && test?.tag === 'testcase') names.push(nameOf(test, open));
        open.push({ tag, name: clip(name, 300), classname: clip(classname, 300) });
        if (open.length > MAX_DEPTH || names.length >= MOST_TESTS) parser.pause();
      },
      onclosetag: () => open.pop(),
    },
    { xmlMode: true },
  );
  parser.end(text.slice(start));
  return names;
}

function nameOf({ name, classname }: Element, parents: Element[]): string {
  // Node's runner gives every test the class "test", and tells them apart by nested suites.
  const groups =
    classname === '' || classname === 'test'
      ? parents.filter(({ tag }) => tag === 'testsuite').map((suite) => suite.name)
      : [classname];
  const whole = [...groups.filter((group) => !name.startsWith(group)), name].join(' > ');
  return inert(clip(whole, 600)).replace(/\s+/g, ' ').trim().toWellFormed();
}
