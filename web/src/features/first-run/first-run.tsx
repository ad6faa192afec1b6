import { useEffect, type ReactNode } from 'react';
import { useQuery } from '../../graphql/use-query';
import { LinkButton } from '../../ui/link-button';
import { goTo, PlaceLink, usePlace, type Place } from '../../ui/place';
import { Reading } from '../../ui/reading';
import { Loading } from '../../ui/states';
import { BOARD_SETTINGS } from '../settings/board.operations';
import { Facts } from '../settings/facts';
import { useViewer } from '../workspace/viewer';
import { AgentStep } from './agent-step';
import { CardStep } from './card-step';
import { ChecksStep } from './checks-step';
import { RepositoryStep } from './repository-step';
import { SampleOffer } from './sample-offer';

const STEPS = [
  {
    id: 'repository',
    name: 'Repository',
    title: 'Pick a repository',
    lead: 'Sluice works on a copy. Yours changes only when you land a card or open its pull request.',
  },
  {
    id: 'checks',
    name: 'Checks',
    title: 'Confirm the checks',
    lead: 'Sluice runs these itself on every change. An agent cannot talk its way past them.',
  },
  {
    id: 'agent',
    name: 'Agent',
    title: 'Pick an agent',
    lead: 'It refines, plans, builds and reviews each card, in a worktree of its own.',
  },
  {
    id: 'card',
    name: 'Card',
    title: 'Write the first card',
    lead: 'A rough one is enough. Something small shows the whole way to Done soonest.',
  },
] as const;

/** The board exists from the second step on, and the address names it. Typed text is kept as drafts. */
export function FirstRun() {
  const place = usePlace();
  const boardKey = place.step && place.board;
  const current = (boardKey && STEPS.find(({ id }) => id === place.step)) || STEPS[0];
  const at = (step: string): Place => ({ ...place, view: 'new-board', step });
  if (boardKey && place.step === 'arrive') return <Arrival boardKey={boardKey} />;

  function content(): ReactNode {
    if (!boardKey) return <RepositoryStep />;
    if (current.id === 'checks') return <ChecksStep boardKey={boardKey} next={at('agent')} />;
    if (current.id === 'agent') return <AgentStep boardKey={boardKey} />;
    if (current.id === 'card') return <CardStep boardKey={boardKey} />;
    return <MadeBoard boardKey={boardKey} next={at('checks')} />;
  }
  return (
    <main key={current.id} className="flex-1 scroll-pb-20 overflow-y-auto">
      <div className="mx-auto flex max-w-xl flex-col gap-5 p-4 md:py-6">
        {!boardKey && <SampleOffer />}
        <ol aria-label="Steps" className="grid grid-cols-4 gap-2 text-xs">
          {STEPS.map(({ id, name }, index) => {
            const ahead = index - STEPS.indexOf(current);
            return (
              <li
                key={id}
                aria-current={ahead === 0 ? 'step' : undefined}
                className={`border-t-2 pt-1.5 ${ahead <= 0 ? 'border-ink' : ''} ${ahead === 0 ? 'font-medium' : 'text-muted'}`}
              >
                {ahead < 0 ? (
                  <PlaceLink to={at(id)} className="block hover:text-ink hover:underline">
                    {name}
                  </PlaceLink>
                ) : (
                  name
                )}
              </li>
            );
          })}
        </ol>
        <div className="space-y-1">
          <h1 className="text-xl font-semibold tracking-tight">{current.title}</h1>
          <p className="text-muted">{current.lead}</p>
        </div>
        <div key={boardKey} className="flex flex-col gap-3">
          {content()}
        </div>
      </div>
    </main>
  );
}

function MadeBoard({ boardKey: key, next }: { boardKey: string; next: Place }) {
  return (
    <Reading of={useQuery(BOARD_SETTINGS, { key })} what="the board">
      {({ board }) => (
        <>
          <Facts of={{ Board: key, Repository: board.repo, 'Base branch': board.base }} />
          <div className="flex gap-2">
            <LinkButton look="primary" to={next}>
              Continue
            </LinkButton>
            <LinkButton look="quiet" to={{ view: 'new-board' }}>
              Make another board
            </LinkButton>
          </div>
        </>
      )}
    </Reading>
  );
}

/** The shell would say that there is no such board, until it has read the list again. */
function Arrival({ boardKey }: { boardKey: string }) {
  const isKnown = useViewer().boards.some(({ key }) => key === boardKey);
  useEffect(() => {
    if (isKnown) goTo({ board: boardKey }, 'replace');
  }, [isKnown, boardKey]);
  return <Loading what="the board" />;
}
