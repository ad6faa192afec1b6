import type { Statement } from './outline.js';

const DEFINITION = /\b(?:def|class) (\w+)/;
const ASSIGNMENT = /^(?:(?:const|let|var) )?([\w$]+):?=(?![=>])/;
const DECLARATION = /^(const|let|var) |^\w+:=/;
/** A word that is not the name of a property or of an argument. */
const VARIABLE = /(?<![.\w$])[\w$]+(?![\w$]|:.|=(?!=))/g;

const inScopeOf = ({ parent }: Statement, name: string) => `${parent?.key ?? ''} ${name}`;

/** An added statement that takes the name of an old test, function or import. In Python the later one wins. */
export function findRedefinition(old: Statement[], added: Iterable<Statement>): Statement | undefined {
  const defined = new Set(
    old.flatMap((statement) => {
      const name = statement.binding ?? DEFINITION.exec(statement.code)?.[1];
      return name ? inScopeOf(statement, name) : [];
    }),
  );
  return [...added].find((statement) => {
    const name = (DEFINITION.exec(statement.code) ?? ASSIGNMENT.exec(statement.code))?.[1];
    return name && defined.has(inScopeOf(statement, name));
  });
}

/** An added assignment whose value an old statement further down its block reads, as `sum = 3` before an assertion. */
export function findOverwrite(statements: Statement[], added: ReadonlySet<Statement>): Statement | undefined {
  // Of two statements that read alike, there is no telling which is the new one.
  const oldKeys = new Set(statements.filter((one) => !added.has(one)).map(({ key }) => key));
  const readBelow = new Set<string>();
  for (const statement of statements.toReversed()) {
    const [assignment = '', name = ''] = ASSIGNMENT.exec(statement.code) ?? [];
    if (!oldKeys.has(statement.key)) {
      if (!DECLARATION.test(statement.code) && readBelow.has(inScopeOf(statement, name))) return statement;
      continue;
    }
    readBelow.delete(inScopeOf(statement, name));
    for (const [word] of statement.code.slice(assignment.length).matchAll(VARIABLE)) {
      readBelow.add(inScopeOf(statement, word));
    }
  }
  return undefined;
}
