import { useState, type ReactNode } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Alert, Loading } from '../../ui/states';
import type { HISTORY, Line } from './card.operations';

interface Props {
  query: typeof HISTORY;
  what: string;
  cardId: string;
  before?: string;
  revision?: string;
  empty?: ReactNode;
  line: (line: Line) => ReactNode;
}

/** Newest first. Each page holds the one before it. New lines shift the cursors, and the key then reloads it without a gap. */
export function Pages({ before, revision, empty, ...list }: Props) {
  const { query, what, cardId, line } = list;
  const { data, problem } = useQuery(query, { cardId, before }, revision);
  const [goesOn, setGoesOn] = useState(false);
  if (!data) return problem ? <Alert message={problem.message} /> : <Loading what={what} />;
  const { lines, earlier } = data.page;
  return (
    <>
      {lines.length === 0 && empty}
      {lines.map((one, index) => <div key={`${one.at} ${index}`}>{line(one)}</div>).reverse()}
      {earlier &&
        (goesOn ? (
          <Pages key={earlier} {...list} before={earlier} />
        ) : (
          <Button onClick={() => setGoesOn(true)}>Show earlier</Button>
        ))}
    </>
  );
}
