import { memo, useState } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Button } from './button';
import { markMentions } from './markdown-mentions';
import { isSafeToParse, piecesOf, type Piece } from './markdown-pieces';
import { onDemand } from './on-demand';

const Diagram = onDemand(
  async () => (await import('./mermaid/diagram')).Diagram,
  ({ code }) => code,
);

const PLUGINS = [remarkGfm];

/** How much of a text is shown at first, and how much each "Show more" adds. A piece counts for more than its text. */
const PORTION = 8000;
const COST_OF_PIECE = 200;

const COMPONENTS: Components = {
  // Fetching an image would let whoever steers an agent send out what it has read, in the URL.
  img: ({ alt }) => <span className="text-muted">[image{alt ? `: ${alt}` : ''}]</span>,
  // The library empties an address whose protocol could run code.
  a: ({ href, children }) =>
    href ? (
      <a href={href} target="_blank" rel="noreferrer nofollow">
        {children}
      </a>
    ) : (
      <span>{children}</span>
    ),
  // A fence in a list or a quotation is not at the margin, and so comes through the parser.
  pre: ({ node, children }) => {
    const code = node?.children.find((child) => child.type === 'element');
    const source = code?.children.find((child) => child.type === 'text')?.value;
    const isDiagram = String(code?.properties.className).toLowerCase() === 'language-mermaid';
    return isDiagram && source ? <MarkdownPiece kind="diagram" text={source} /> : <pre>{children}</pre>;
  },
  input: ({ checked }) => <input type="checkbox" aria-label="Done" checked={checked} disabled />,
  mark: ({ children }) => <mark className="rounded bg-ink/10 px-1 font-medium text-ink">{children}</mark>,
};

interface Props {
  text: string;
  /** Those whose mention is marked. */
  people?: { name: string }[];
}

/** For text that nobody vouches for. HTML in it is shown as text. */
export const Markdown = memo(function Markdown({ text, people }: Props) {
  const [portions, setPortions] = useState(1);
  const shown: Piece[] = [];
  let [room, hasMore] = [portions * PORTION, false];
  for (const piece of piecesOf(text)) {
    hasMore = room <= 0;
    if (hasMore) break;
    shown.push(piece);
    room -= piece.text.length + COST_OF_PIECE;
  }
  return (
    <div className="min-w-0 space-y-2">
      {shown.map(({ at, kind, text: piece }) => (
        <MarkdownPiece key={at} kind={kind} text={piece} people={people} />
      ))}
      {hasMore && <Button onClick={() => setPortions(portions + 1)}>Show more</Button>}
    </div>
  );
});

export const MarkdownPiece = memo(function MarkdownPiece({ kind, text, people = [] }: Props & Pick<Piece, 'kind'>) {
  if (kind !== 'prose') {
    const code = (
      <pre className="rounded-md border bg-sunken p-2.5 font-mono text-xs whitespace-pre-wrap">{text.trimEnd()}</pre>
    );
    return kind === 'diagram' ? <Diagram source={text} code={code} /> : code;
  }
  if (!isSafeToParse(text)) return <p className="whitespace-pre-wrap">{text.trim()}</p>;
  const mentions = people.length > 0 ? [() => markMentions(people.map(({ name }) => name))] : [];
  return (
    <div className="prose min-w-0">
      <ReactMarkdown remarkPlugins={PLUGINS} rehypePlugins={mentions} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
