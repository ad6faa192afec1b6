import { hash } from 'node:crypto';
import { importsIn } from './imports.js';
import { tokenize, type Syntax, type Token } from './tokens.js';

/** A statement, the head of a block, or a row of a table. */
export interface Statement {
  /** The same in two versions of a file only if it says the same thing within the same blocks. */
  key: string;
  /** Its text, with literals emptied and spaces only between words. */
  code: string;
  offset: number;
  parent: Statement | null;
  /** The name that an import brings in, if that is all it does. */
  binding?: string;
}

interface Block {
  head: Statement | null;
  /** The indentation of its head, for a block that is not closed by a bracket. */
  indent: number | null;
  /** The statement that is being read. */
  tokens: Token[];
  /** The head of the bracket that this statement goes on from, as `else` does after `}`. */
  sequelTo: Statement | null;
  /** How many brackets are open within the statement. */
  depth: number;
  /** Nothing can be added to an assertion without altering it, so its brackets open no blocks. */
  whole: boolean;
  /** A decorator or attribute belongs to the line below it. */
  decorating: boolean;
}

export const CONTROL = /^}?(if|else|elif|unless|for|while|do|try|catch|except|finally|with|switch|match|case)\b/;
const ASSERTION = /^(expect(ed)?|want|assert\w*|should|require|(deep|strict|deepStrict)Equal)$/;
const IMPORT = /^(import\b(?![.(]\w)|from\b.*\bimport\b|use |(const|let|var)\b[^=]*=(require|await import)\(""\)$)/;

const FRESH = { sequelTo: null, depth: 0, whole: false, decorating: false };

/**
 * Cuts code into statements by its brackets and indentation alone. Moving a statement into `if (false)`, a `try` or a
 * function that nobody calls changes its key. Formatting it, or writing others around it, does not.
 */
export function outline(source: string, syntax: Syntax): Statement[] {
  const statements: Statement[] = [];
  const outer: Block[] = [];
  let block: Block = { head: null, indent: null, tokens: [], ...FRESH };
  let lineIndent = 0;

  function finish(): Statement | null {
    const made = statementsOf(block);
    for (const statement of made) statements.push(statement);
    Object.assign(block, { tokens: [], ...FRESH });
    return made.at(-1) ?? null;
  }

  function enter(head: Statement | null, indent: number | null): void {
    outer.push(block);
    block = { head, indent, tokens: [], ...FRESH };
  }

  function leave(): void {
    finish();
    block = outer.pop() ?? block;
  }

  function startLine({ text }: Token, indent: number): void {
    const byIndent = syntax.indented && (block.indent !== null || outer.length === 0);
    if (!block.decorating && (byIndent || endsAtLineBreak(block.tokens, text))) {
      const last = finish();
      if (byIndent && indent > lineIndent) enter(last ?? statements.at(-1) ?? null, lineIndent);
      while (byIndent && block.indent !== null && indent <= block.indent) leave();
    }
    if (byIndent) lineIndent = indent;
    block.decorating = text === '@' || text === '#';
  }

  for (const token of tokenize(source, syntax)) {
    const { text, indent } = token;
    if (indent !== null && block.depth === 0) startLine(token, indent);

    const inBrackets = block.indent === null && outer.length > 0;
    if (block.depth === 0 && (text === ';' || (text === ',' && inBrackets))) {
      finish();
    } else if (block.depth === 0 && inBrackets && (text === '}' || text === ']')) {
      const { head } = block;
      leave();
      Object.assign(block, { tokens: [token], sequelTo: head });
    } else if (opensBlock(text, block)) {
      const { depth, decorating } = block;
      block.tokens.push(token);
      const head = finish();
      // The rest of the statement follows the block, as `)` follows a callback.
      Object.assign(block, { depth, decorating });
      enter(head, null);
    } else {
      append(token, block);
    }
  }
  while (outer.length > 0) leave();
  finish();
  return statements;
}

function endsAtLineBreak(tokens: Token[], next: string): boolean {
  const [first, last] = [tokens[0]?.code ?? '', tokens.at(-1)?.code ?? ''];
  const awaitsBody = last === 'else' || (last === ')' && CONTROL.test(first));
  return next.startsWith('//') || (!awaitsBody && /^([\w$")\]}]|\+\+|\/\/)/.test(last) && /^[\w$"`@#]/.test(next));
}

function opensBlock(text: string, { head, tokens, whole }: Block): boolean {
  const last = tokens.at(-1)?.code;
  // A bracket that stands first is a row of a table, unless it opens a JSON file.
  if (last === undefined) return head === null && (text === '{' || text === '[');
  if (whole) return false;
  if (text === '{') return !/^(const|let|var)$/.test(last);
  const isAttribute = last === '#' || tokens.at(-2)?.code === '#';
  return text === '[' && !isAttribute && /^([=(,:!]|in|of)$/.test(last);
}

function append(token: Token, block: Block): void {
  const { text } = token;
  const first = block.tokens[0]?.code;
  if (first === undefined) block.whole = /^([[{(]|import|use)$/.test(text);
  if (ASSERTION.test(text) && !CONTROL.test(first ?? '')) block.whole = true;

  if (/^[([{]$/.test(text)) block.depth++;
  if (/^[)\]}]$/.test(text)) {
    block.depth = Math.max(0, block.depth - 1);
    if (block.tokens.at(-1)?.text === ',') block.tokens.pop();
  }
  if (text !== ';') block.tokens.push(token);
}

const spell = (parts: string[]) =>
  parts.map((part, index) => (/^\w/.test(part) && /^\w/.test(parts[index - 1] ?? '') ? ` ${part}` : part)).join('');

function statementsOf({ tokens, head: parent, sequelTo }: Block): Statement[] {
  const [first] = tokens;
  const isDocstring = tokens.length === 1 && /^("""|'''|"'')/.test(first?.text ?? '');
  if (!first || isDocstring) return [];

  const text = spell(tokens.map((token) => token.text));
  const code = spell(tokens.map((token) => token.code));
  const keyOf = (said: string) => hash('sha1', `${(sequelTo ?? parent)?.key ?? ''}\n${said}`);
  const place = { offset: first.offset, parent };
  if (!IMPORT.test(code)) return [{ key: keyOf(text), code, ...place }];
  return importsIn(text).map(({ said, binding }) => ({ key: keyOf(said), code: 'import', binding, ...place }));
}
