import { Parser } from 'htmlparser2';

/** No runner nests this deep, and the parser slows down with every level. */
const MAX_DEPTH = 64;

interface Element {
  tag: string;
  attributes: Record<string, string | undefined>;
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
      onopentag(tag, attributes) {
        const test = open.at(-1);
        if ((tag === 'failure' || tag === 'error') && test?.tag === 'testcase') names.push(nameOf(test, open));
        if (open.push({ tag, attributes }) > MAX_DEPTH) parser.pause();
      },
      onclosetag: () => open.pop(),
    },
    { xmlMode: true },
  );
  parser.end(text.slice(start));
  return names;
}

function nameOf({ attributes: { name = '', classname = '' } }: Element, parents: Element[]): string {
  // Node's runner gives every test the class "test", and tells them apart by nested suites.
  const groups =
    classname === '' || classname === 'test'
      ? parents.filter(({ tag }) => tag === 'testsuite').map(({ attributes }) => attributes.name ?? '')
      : [classname];
  return [...groups.filter((group) => !name.startsWith(group)), name].join(' > ');
}
