import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Group, Row, Rows } from '../../ui/page';
import { PlaceLink } from '../../ui/place';
import { Reading } from '../../ui/reading';
import { Time } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { RECLAIM, WORKTREES } from './board.operations';

const LISTED = 20;

function sizeInWords(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

export function Worktrees({ boardKey, mayReclaim }: { boardKey: string; mayReclaim: boolean }) {
  const reading = useQuery(WORKTREES, { key: boardKey });
  const all = reading.data?.worktrees.toSorted((a, b) => b.bytes - a.bytes) ?? [];
  const total = sizeInWords(all.reduce((sum, { bytes }) => sum + bytes, 0));
  const { busy, refusal, run } = useAction();
  const [outcome, setOutcome] = useState('');

  const reclaim = (target: string) =>
    run(async () => {
      const answer = await request(RECLAIM, { target });
      if (answer.data?.result.__typename === 'Reclamation') {
        const tried = answer.data.result.worktrees;
        const kept = tried.flatMap(({ cardId, keptBecause }) =>
          keptBecause ? [`${cardId} stays: ${keptBecause}`] : [],
        );
        const summary =
          tried.length > 0 ? `Reclaimed ${tried.length - kept.length}.` : 'None is ready to be reclaimed.';
        setOutcome([summary, ...kept].join(' '));
      }
      reading.reload();
      return refusalIn(answer);
    });

  return (
    <Group
      title="Worktrees"
      lead={
        all.length > 0 &&
        `${total} on disk${all.length > LISTED ? `, in ${all.length}. These are the largest` : ''}. Uncommitted work is saved before one is reclaimed.`
      }
      action={
        mayReclaim &&
        all.length > 0 && (
          <Button disabled={busy} onClick={() => reclaim(boardKey)}>
            Reclaim finished
          </Button>
        )
      }
    >
      <Reading of={reading} what="the worktrees">
        {() => (
          <Rows empty="None on disk. A card gets one when work on it begins.">
            {all.slice(0, LISTED).map(({ cardId, lane, bytes, goesAt, keptBecause }) => (
              <Row
                key={cardId}
                title={<PlaceLink to={{ board: boardKey, card: cardId }}>{cardId}</PlaceLink>}
                detail={
                  <>
                    In {lane} ·{' '}
                    {keptBecause ??
                      (goesAt ? (
                        <>
                          if left idle, goes <Time at={goesAt} />
                        </>
                      ) : (
                        'in use'
                      ))}
                  </>
                }
              >
                <span className="text-muted tabular-nums">{sizeInWords(bytes)}</span>
                {mayReclaim && goesAt && (
                  <Button look="quiet" aria-label={`Reclaim ${cardId}`} disabled={busy} onClick={() => reclaim(cardId)}>
                    Reclaim
                  </Button>
                )}
              </Row>
            ))}
          </Rows>
        )}
      </Reading>
      <Alert message={refusal} />
      <p role="status" className="text-xs text-muted">
        {outcome}
      </p>
    </Group>
  );
}
