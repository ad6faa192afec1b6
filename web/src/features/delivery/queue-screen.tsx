import { useState } from 'react';
import { useCommands } from '../../ui/commands';
import { LinkButton } from '../../ui/link-button';
import { Page } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Banner } from '../../ui/states';
import { stepBy } from '../../ui/step-by';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { LandDialog } from './land-dialog';
import { QueueLists } from './queue-lists';
import type { Entry } from './queue.operations';
import { Name } from './terms';
import { useQueue } from './use-queue';

export function QueueScreen({ board }: { board: BoardSummary }) {
  const { data, problem, reload, offline, forgeFailure, terms } = useQueue(board.key);
  const { readOnly } = rightsOn(board);
  const [landing, setLanding] = useState<Entry>();
  const [focused, setFocused] = useState<string | null>();

  const queue = data?.mergeQueue;
  const landable = queue && !readOnly ? [...queue.published.cards, ...queue.ready.cards] : [];
  useCommands('Queue', [
    { label: 'Next', key: 'j', keyOnly: true, run: () => stepBy(1) },
    { label: 'Previous', key: 'k', keyOnly: true, run: () => stepBy(-1) },
    ...landable.map((card) => ({
      label: `Land ${card.id}…`,
      key: card.id === focused ? 's' : undefined,
      run: () => setLanding(card),
    })),
  ]);

  const lead = terms && (
    <>
      One card at a time is joined with{' '}
      {board.repositories.length > 1 ? 'the base of each repository' : <Name>{terms.base}</Name>}, checked again, and
      only then lands.
    </>
  );
  const settings = (
    <LinkButton to={{ view: 'settings', board: board.key, page: 'delivery' }}>Delivery settings</LinkButton>
  );
  return (
    <main
      tabIndex={-1}
      onFocus={({ target }) => setFocused(target.closest('li')?.getAttribute('aria-label'))}
      className="flex min-h-0 flex-1 flex-col overflow-y-auto outline-none"
    >
      {queue && problem && !offline && <Banner>The queue may be out of date. {problem.message}</Banner>}
      {forgeFailure && !offline && <Banner>Pull requests and CI may be out of date. {forgeFailure}</Banner>}
      {terms?.paused && <Banner>The board is paused. No card lands until it is resumed.</Banner>}
      {!queue && <Pending what="the queue" problem={problem} retry={reload} />}
      {queue && (
        <Page title="Merge queue" lead={lead} action={settings}>
          <QueueLists queue={queue} readOnly={readOnly} onLand={setLanding} />
        </Page>
      )}
      {landing && (
        <LandDialog cardId={landing.id} commit={landing.provenCommit} onClose={() => setLanding(undefined)} />
      )}
    </main>
  );
}
