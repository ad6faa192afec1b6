import { X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { Tag } from '../../ui/stamps';
import { Banner, Failure, Loading } from '../../ui/states';
import { isUnmet } from '../move/gate-list';
import type { Moves } from '../move/use-moves';
import { Attention } from './attention';
import { CARD, type Card } from './card.operations';
import { Checkpoints } from './checkpoints';
import { Comments } from './comments';
import { Gates } from './gates';
import { History } from './history';
import { Proof } from './proof';
import { Runs } from './runs';
import { Sections } from './sections';
import { Waivers } from './waivers';

interface Props {
  cardId: string;
  /** Changes whenever the card may have. */
  revision: string;
  readOnly: boolean;
  isAdmin: boolean;
  moves: Moves;
  onClose: () => void;
}

export function CardPanel({ cardId, revision, readOnly, isAdmin, moves, onClose }: Props) {
  const { data, problem, reload } = useQuery(CARD, { cardId }, revision);
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => body.current?.focus(), []);

  function close() {
    onClose();
    document.getElementById(cardId)?.focus();
  }
  useCommands('Card', [{ label: 'Close the card', key: 'Escape', run: close }]);

  // A move may lack the committed gate. Then the commit on the screen is that of the newest proof.
  const commit = data?.card.gates.find(({ gate }) => gate === 'committed')?.commit ?? data?.evidence.at(-1)?.commit;

  return (
    <aside
      aria-label={`Card ${cardId}`}
      className="flex shrink-0 flex-col border-l bg-raised max-md:absolute max-md:inset-0 md:w-[clamp(26rem,40vw,38rem)]"
    >
      <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2.5 pl-5 text-xs text-muted">
        <span className="font-medium text-ink">{cardId}</span>
        {data && <span>in {moves.nameOf(data.card.lane)}</span>}
        <Button look="quiet" aria-label="Close" title="Close (Esc)" className="ml-auto px-1.5!" onClick={close}>
          <X />
        </Button>
      </div>
      {data && problem && !problem.unreachable && <Banner>This may be out of date. {problem.message}</Banner>}
      <div ref={body} tabIndex={-1} className="relative flex min-h-0 flex-1 flex-col overflow-y-auto outline-none">
        {!data &&
          (problem ? (
            <Failure title="The card did not load" message={problem.message} retry={reload} />
          ) : (
            <Loading what="the card" />
          ))}
        {data && (
          <>
            <div className="space-y-3 px-5 py-4">
              <Heading card={data.card} />
              <Attention {...asking(data.card, commit)} readOnly={readOnly} onApproved={() => moves.dismiss(cardId)} />
            </div>
            <Gates card={data.card} commit={commit} readOnly={readOnly} isAdmin={isAdmin} moves={moves} />
            <Waivers card={data.card} isAdmin={isAdmin} />
            <Proof evidence={data.evidence} delivery={data.card.delivery} />
            <Sections card={data.card} />
            <Comments card={data.card} readOnly={readOnly} />
            <Runs card={data.card} readOnly={readOnly} nameOf={moves.nameOf} />
            <Checkpoints cardId={cardId} checkpoints={data.checkpoints} readOnly={readOnly} />
            <History card={data.card} revision={revision} />
          </>
        )}
      </div>
    </aside>
  );
}

function Heading({ card: { title, activity, attention, priority, labels, runs } }: { card: Card }) {
  const liveRun = runs.find(({ state, agent }) => state === 'running' && agent);
  return (
    <div className="space-y-1.5">
      <h2 className="text-lg/6 font-semibold tracking-tight">{title}</h2>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
        <Tag>{`${priority} priority`}</Tag>
        {labels.map((label) => (
          <Tag key={label}>{label}</Tag>
        ))}
        {!attention && activity}
        {liveRun && (
          <button
            type="button"
            className="cursor-pointer underline decoration-edge underline-offset-2 hover:text-ink"
            onClick={() => document.getElementById(liveRun.id)?.scrollIntoView()}
          >
            Watch the run
          </button>
        )}
      </div>
    </div>
  );
}

/** The gate's reasons were read together with the commit. Those that the card asked with may be of an earlier one. */
function asking(card: Card, commit?: string) {
  const gate =
    card.attention?.reason === 'approval' && card.gates.find((one) => one.gate === 'approval' && isUnmet(one));
  return gate ? { card: { ...card, attention: { reason: 'approval', message: gate.message } }, commit } : { card };
}
