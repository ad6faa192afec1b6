import { Pencil, SquareTerminal, X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { LinkButton } from '../../ui/link-button';
import { onDemand } from '../../ui/on-demand';
import { Pending } from '../../ui/pending';
import { adjustPlace, boardOf, goTo, PlaceLink, usePlace } from '../../ui/place';
import { Spinner } from '../../ui/spinner';
import { Key } from '../../ui/stamps';
import { Banner, Loading } from '../../ui/states';
import { DeliverySection } from '../delivery/delivery-section';
import { isFinal } from '../delivery/delivery.operations';
import { GraphSection } from '../graph/graph-section';
import { IssueLine } from '../issues/issue-line';
import { isUnmet } from '../move/unmet';
import type { Moves } from '../move/use-moves';
import { PlanVerdict } from '../plan/plan-verdict';
import { placeOfRun } from '../run/run-facts';
import { AdoptionLine } from './adoption-line';
import { Attention, StartAnyway } from './attention';
import { CardTabs } from './card-tabs';
import type { Card } from './card.operations';
import { Gates } from './gates';
import { Handoff } from './handoff';
import { Heading } from './heading';
import { isAtWork, useCard } from './use-card';
import { useShelving } from './use-shelving';
import { Waivers } from './waivers';

const CardEditor = onDemand(
  async () => (await import('./editor/card-editor')).CardEditor,
  () => <Loading what="the editor" />,
);

interface Props {
  cardId: string;
  /** Changes whenever the card may have. */
  revision: string;
  revisionOf: (cardId: string) => string;
  readOnly: boolean;
  isAdmin: boolean;
  moves: Moves;
  onClose: () => void;
}

export function CardPanel({ cardId, revision, revisionOf, moves, onClose, ...rights }: Props) {
  const { data, problem, reload } = useCard(cardId, revision);
  const card = data?.card;
  const shelving = useShelving(card, rights.readOnly, reload);
  // Nothing can be done to an archived card but to restore it.
  const readOnly = rights.readOnly || card?.archived === true;
  const isAdmin = rights.isAdmin && !readOnly && !(card && isFinal(card));

  const isEditing = usePlace().edit !== undefined && !readOnly;
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => body.current?.focus(), [isEditing]);

  const setEditing = (is: boolean) => adjustPlace({ edit: is ? 'yaml' : undefined }, 'replace');
  const dismiss = () => moves.dismiss(cardId);
  function close() {
    adjustPlace({ tab: undefined, edit: undefined }, 'replace');
    onClose();
    document.getElementById(cardId)?.focus();
  }
  const run = card?.runs.findLast(({ agent }) => agent);
  const workbench = { board: boardOf(cardId), card: cardId, view: 'workbench' };
  useCommands('Card', [
    isEditing
      ? { label: 'Close the editor', key: 'Escape', run: () => setEditing(false) }
      : { label: 'Close the card', key: 'Escape', run: close },
    !readOnly && { label: 'Edit the card as YAML', key: 'e', run: () => setEditing(true) },
    card && run && { label: 'Open the newest run', key: 'r', run: () => goTo(placeOfRun(card.boardId, cardId, run)) },
    !readOnly && { label: 'Open the workbench', key: 'w', run: () => goTo(workbench) },
  ]);

  // A move may lack the committed gate. Then the commit on the screen is that of the newest proof.
  const newestProof = data?.evidence.findLast(({ forLanding }) => !forLanding);
  const commit = card?.gates.find(({ gate }) => gate === 'committed')?.commit ?? newestProof?.commit;

  const leadsWithGraph = card && (card.subCards.length > 0 || card.attention?.reason === 'split');
  const graph = card && (
    <GraphSection {...{ cardId, revisionOf, readOnly }} nameOf={moves.nameOf} isFinal={isFinal(card)} />
  );

  return (
    <aside
      aria-label={`Card ${cardId}`}
      className="flex shrink-0 flex-col bg-raised max-md:fixed max-md:inset-0 max-md:z-10 md:w-[clamp(26rem,42vw,40rem)] md:border-l"
    >
      <div className="flex h-10 shrink-0 items-center gap-1 border-b pr-2.5 pl-5 text-xs text-muted pointer-coarse:h-12">
        <span className="mr-1 shrink-0 font-medium text-ink">{cardId}</span>
        <span className="mr-auto truncate">{card && `in ${moves.nameOf(card.lane)}`}</span>
        {card && !readOnly && (
          <LinkButton look="quiet" to={workbench} title="Terminals and files (W)">
            <SquareTerminal /> <span className="max-md:sr-only">Workbench</span>
          </LinkButton>
        )}
        {card && !readOnly && !isEditing && (
          <Button look="quiet" onClick={() => setEditing(true)}>
            <Pencil /> Edit <Key>E</Key>
          </Button>
        )}
        {shelving.menu}
        <Button look="quiet" aria-label="Close" title="Close (Esc)" className="px-1.5!" onClick={close}>
          <X />
        </Button>
      </div>
      {card && problem && <Banner>This may be out of date. {problem.message}</Banner>}
      <div
        ref={body}
        tabIndex={-1}
        className="relative flex min-h-0 flex-1 scroll-pb-10 flex-col overflow-y-auto outline-none"
      >
        {!data && <Pending what="the card" problem={problem} retry={reload} />}
        {data && isEditing && (
          <CardEditor
            cardId={cardId}
            revision={revision}
            mayApprove={data.card.gates.some(({ gate }) => gate === 'plan_approval')}
            onClose={() => setEditing(false)}
          />
        )}
        {data && !isEditing && (
          <div>
            <div className="space-y-3 px-5 pt-4 pb-3">
              <Heading card={data.card} readOnly={readOnly} reload={reload} />
              <IssueLine card={data.card} />
              <AdoptionLine card={data.card} />
              {shelving.notice}
              <Activity card={data.card} />
              {data.card.delay && !readOnly && <StartAnyway cardId={cardId} />}
              <Attention
                {...asking(data.card, commit)}
                readOnly={readOnly}
                onApproved={dismiss}
                planVerdict={
                  <PlanVerdict cardId={cardId} revision={data.card.revision} look="accent" onDone={dismiss} />
                }
              />
              <Handoff card={data.card} nameOf={moves.nameOf} />
            </div>
            <DeliverySection card={data.card} revision={revision} readOnly={readOnly} isAdmin={isAdmin} />
            {leadsWithGraph && graph}
            <Gates card={data.card} commit={commit} readOnly={readOnly} isAdmin={isAdmin} moves={moves} />
            <Waivers card={data.card} isAdmin={isAdmin} />
            {!leadsWithGraph && graph}
            <CardTabs {...data} revision={revision} readOnly={readOnly} isAdmin={isAdmin} />
          </div>
        )}
      </div>
    </aside>
  );
}

const LINK = 'link hover:text-ink pointer-coarse:py-2';

function Activity({ card }: { card: Card }) {
  const { id, boardId, activity, attention, runs, paused, archived, delivery, order, handoff } = card;
  const run = runs.find(isAtWork);
  // The Delivery section and the handoff tell the rest.
  const isToldBelow = delivery
    ? order !== null || !runs.some(({ state }) => ['queued', 'running'].includes(state))
    : handoff && activity?.startsWith(`From ${handoff.from}:`);
  const says = !attention && !paused && !archived && (isToldBelow ? run && `${run.holder} is working` : activity);
  const awaitsApproval = attention?.reason === 'approval';
  if (!says && !run && !awaitsApproval) return null;
  return (
    <p className="flex flex-wrap items-center gap-x-2 text-xs/5 text-muted">
      {says && run && <Spinner />} {says}
      {awaitsApproval && (
        <PlaceLink to={{ view: 'review', board: boardId, card: id }} className={LINK}>
          See the changes before you approve
        </PlaceLink>
      )}
      {run && (
        <PlaceLink to={placeOfRun(boardId, id, run)} className={LINK}>
          Watch the run
        </PlaceLink>
      )}
    </p>
  );
}

/** The gate's reasons were read together with the commit. Those that the card asked with may be of an earlier one. */
function asking(card: Card, commit?: string) {
  const gate =
    card.attention?.reason === 'approval' && card.gates.find((one) => one.gate === 'approval' && isUnmet(one));
  return gate
    ? { card: { ...card, attention: { reason: 'approval', message: gate.message, needsPerson: true } }, commit }
    : { card };
}
