import { useState } from 'react';
import { send } from '../../graphql/send';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Section } from '../../ui/section';
import { Alert } from '../../ui/states';
import { useViewer, type BoardSummary } from '../workspace/viewer';
import { BoardSelect } from './board-select';
import { SHARE_SESSION, type Session } from './sessions.operations';

const WHAT_IS_SEEN =
  'its title, its first and latest prompt, what it asks to have approved, its state, tool, folder, branch and machine';

interface Props {
  session: Session;
  board: BoardSummary | undefined;
  onChanged: () => void;
}

export function Sharing({ session: { key, sharedWith }, board, onChanged }: Props) {
  const { boards } = useViewer();
  const [choice, choose] = useState<string>();
  const close = () => choose(undefined);
  const { refusal, run } = useAction();
  const share = (boardId?: string) => send(SHARE_SESSION, { key, boardId }, onChanged);
  const offered = board ?? boards[0];
  return (
    <Section title="Sharing">
      <p className="text-muted">
        {sharedWith ? `Everyone on ${sharedWith} sees ${WHAT_IS_SEEN}.` : 'Only you can see it. Admins cannot.'}
      </p>
      {sharedWith ? (
        <Button onClick={() => run(share)}>Make private</Button>
      ) : (
        offered && <Button onClick={() => choose(offered.key)}>Share with a board…</Button>
      )}
      <Alert message={refusal} />
      {choice && (
        <AskDialog
          title="Share this session"
          action="Share"
          submit={() => share(choice)}
          onDone={close}
          onClose={close}
        >
          <BoardSelect among={boards} value={choice} onText={choose} />
          <p className="text-muted">
            Everyone on {choice}, viewers too, will see {WHAT_IS_SEEN}, as they change. They will not see the agent’s
            answers, and cannot resume it.
          </p>
        </AskDialog>
      )}
    </Section>
  );
}
