import { Network, Plus } from 'lucide-react';
import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { onDemand } from '../../ui/on-demand';
import { boardOf, PlaceLink, usePlace } from '../../ui/place';
import { Section } from '../../ui/section';
import { Alert, Loading } from '../../ui/states';
import { placeOfCard } from '../board/filters';
import { Parts } from '../repositories/parts';
import { AddDependency, Dependencies } from './dependencies';
import { GoalActions, Promised } from './goal-actions';
import { CARD_GRAPH } from './graph.operations';
import { Proposal } from './proposal';

const Diagram = onDemand(
  async () => (await import('./diagram')).Diagram,
  () => <Loading what="the graph" />,
);
const SplitEditor = onDemand(
  async () => (await import('./split-editor')).SplitEditor,
  () => <Loading what="the editor" />,
);

interface Props {
  cardId: string;
  /** Changes whenever that card may have. */
  revisionOf: (cardId: string) => string;
  nameOf: (lane: string) => string;
  readOnly: boolean;
  isFinal: boolean;
}

/** How the card is tied to others, and the ways to change that. */
export function GraphSection({ cardId, revisionOf, nameOf, readOnly, isFinal }: Props) {
  const [shown, setShown] = useState('');
  const revision = [cardId, ...shown.split(' ')].map(revisionOf).join();
  const { data, problem } = useQuery(CARD_GRAPH, { cardId }, revision);
  const graph = data?.graph;
  const ids = graph?.nodes.map(({ id }) => id).join(' ') ?? '';
  if (ids !== shown) setShown(ids);

  const [doing, setDoing] = useState<'split' | 'depend'>();
  const stop = () => setDoing(undefined);
  const mayDepend = !readOnly && !isFinal && graph?.isGoal === false;
  const maySplit = !readOnly && graph?.canSplit === true;
  useCommands('Card', [
    mayDepend && { label: 'Add a dependency', run: () => setDoing('depend') },
    maySplit && { label: graph.isGoal ? 'Write a new plan' : 'Split into sub-cards', run: () => setDoing('split') },
  ]);

  if (!graph) return problem && !problem.unreachable && <Alert message={problem.message} />;
  const { parent, isGoal, nodes, proposal, hasMore } = graph;
  if (doing === 'split' && maySplit) {
    return (
      <Section title={isGoal ? 'New plan' : 'Split into sub-cards'}>
        <SplitEditor graph={graph} nameOf={nameOf} onClose={stop} />
      </Section>
    );
  }
  const offers = !proposal && mayDepend && (
    <div className="-ml-2.5 flex flex-wrap items-center">
      <Dependencies cardId={cardId} ids={graph.dependsOn} />
      <Button look="quiet" onClick={() => setDoing('depend')}>
        <Plus /> Depend on…
      </Button>
      {maySplit && (
        <Button look="quiet" onClick={() => setDoing('split')}>
          <Network /> Split…
        </Button>
      )}
      {doing === 'depend' && <AddDependency cardId={cardId} onClose={stop} />}
    </div>
  );
  if (nodes.length === 0 && !parent && !proposal) return offers && <div className="border-t px-5 py-1.5">{offers}</div>;

  const spans = isGoal && !proposal && graph.parts.length > 0;
  const ties = spans ? 'Repositories' : isGoal ? 'Sub-cards' : 'Dependencies';
  const title = proposal ? (isGoal ? 'Proposed plan' : 'Proposed split') : ties;
  return (
    <Section title={title} note={parent && <PartOf goal={parent} />}>
      {spans ? (
        <Parts parts={graph.parts} revisionOf={revisionOf} nameOf={nameOf} />
      ) : (
        nodes.length > 0 && <Diagram cardId={cardId} nodes={nodes} nameOf={nameOf} />
      )}
      {hasMore && <p className="text-xs text-muted">Only the nearest {nodes.length} cards are shown.</p>}
      {proposal && <Proposal graph={graph} id={proposal.id} readOnly={readOnly} onEdit={() => setDoing('split')} />}
      <Promised graph={graph} readOnly={readOnly || isFinal} />
      {!proposal && isGoal && !readOnly && <GoalActions graph={graph} onPlan={() => setDoing('split')} />}
      {offers}
    </Section>
  );
}

function PartOf({ goal }: { goal: string }) {
  const place = usePlace();
  return (
    <PlaceLink to={placeOfCard(place, boardOf(goal), goal)} className="link hover:text-ink">
      Part of {goal}
    </PlaceLink>
  );
}
