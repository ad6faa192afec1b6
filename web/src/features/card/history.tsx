import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Section } from '../../ui/section';
import { Time } from '../../ui/stamps';
import { Alert, Loading } from '../../ui/states';
import { HISTORY, type Card } from './card.operations';

const LINES_SENT = 10;

export function History({ card: { id, history }, revision }: { card: Card; revision: string }) {
  const [isWhole, setWhole] = useState(false);
  return (
    <Section title="History">
      <div className="space-y-1.5">
        {isWhole ? <Page cardId={id} revision={revision} meanwhile={history} /> : <Lines lines={history} />}
        {!isWhole && history.length >= LINES_SENT && <Earlier onClick={() => setWhole(true)} />}
      </div>
    </Section>
  );
}

interface PageProps {
  cardId: string;
  before?: string;
  revision?: string;
  meanwhile?: Card['history'];
}

/** Each page holds the one before it. New lines shift the cursors, and the key then reloads it without a gap. */
function Page({ cardId, before, revision, meanwhile = [] }: PageProps) {
  const { data, problem } = useQuery(HISTORY, { cardId, before }, revision);
  const [goesOn, setGoesOn] = useState(false);
  const earlier = data?.history.earlier;
  return (
    <>
      <Lines lines={data?.history.lines ?? meanwhile} />
      {!data && (problem ? <Alert message={problem.message} /> : <Loading what="history" />)}
      {earlier &&
        (goesOn ? (
          <Page key={earlier} cardId={cardId} before={earlier} />
        ) : (
          <Earlier onClick={() => setGoesOn(true)} />
        ))}
    </>
  );
}

function Lines({ lines }: { lines: Card['history'] }) {
  return lines.toReversed().map(({ at, text }, index) => (
    <p key={index} className="flex justify-between gap-4 text-xs text-muted">
      <span>{text}</span> <Time at={at} />
    </p>
  ));
}

function Earlier({ onClick }: { onClick: () => void }) {
  return (
    <Button look="quiet" className="-ml-2.5" onClick={onClick}>
      Show earlier
    </Button>
  );
}
