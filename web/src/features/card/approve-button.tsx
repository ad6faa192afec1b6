import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import { APPROVE_CARD } from './steer.operations';

/** On a phone, a decision is a button that a thumb cannot miss. */
export const THUMB_SIZED = 'max-sm:h-11! max-sm:w-full max-sm:shrink max-sm:text-sm';

interface Props {
  cardId: string;
  /** The one on the screen. The server refuses if the card has left it. */
  commit: string;
  look: 'accent' | 'plain';
  onDone?: () => void;
}

export function ApproveButton({ cardId, commit, look, onDone }: Props) {
  const { busy, refusal, run } = useAction();
  const approve = () => run(() => request(APPROVE_CARD, { cardId, commit }).then(refusalIn), onDone);
  return (
    <div className="space-y-1.5">
      {/* With the key, a press that began on one commit cannot end on the next. */}
      <Button key={commit} look={look} className={THUMB_SIZED} disabled={busy} onClick={approve}>
        Approve <code>{commit.slice(0, 7)}</code>
      </Button>
      <Alert message={refusal} />
    </div>
  );
}
