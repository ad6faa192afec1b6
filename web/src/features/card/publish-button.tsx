import { graphql } from '../../graphql/graphql';
import { refusalIn, request } from '../../graphql/request';
import { Button, THUMB_SIZED } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';

/** With no commit, the server takes the one that the card asks about, and refuses if the card has left it. */
const PUBLISH_ASKED = graphql(`
  mutation PublishAsked($cardId: String!) {
    result: publishCard(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export function PublishButton({ cardId }: { cardId: string }) {
  const { busy, refusal, run } = useAction();
  const publish = () => run(() => request(PUBLISH_ASKED, { cardId }).then(refusalIn));
  return (
    <>
      <Button look="accent" className={THUMB_SIZED} disabled={busy} onClick={publish}>
        Open pull request
      </Button>
      <Alert message={refusal} />
    </>
  );
}
