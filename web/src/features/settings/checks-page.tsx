import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Group, Page } from '../../ui/page';
import { Reading } from '../../ui/reading';
import type { InRepository } from '../repositories/per-repository';
import { rightsOn } from '../workspace/viewer';
import { CheckSteps } from './check-steps';
import { ChecksProposal } from './checks-proposal';
import { CHECKS } from './checks.operations';

export function ChecksPage({ board, repositoryKey: key }: InRepository) {
  const reading = useQuery(CHECKS, { key });
  const [wasAsked, setAsked] = useState(false);
  const { isAdmin } = rightsOn(board);
  function finish() {
    setAsked(false);
    reading.reload();
  }
  return (
    <Page title="Checks" lead="Sluice runs these itself, on a clean checkout of each card's commit.">
      <Reading of={reading} what="the checks">
        {({ checks: { steps, areKept, trouble } }) => (
          <>
            <Group
              title="In force"
              lead={
                !trouble &&
                (areKept
                  ? 'Kept on the board until the repository has its own.'
                  : "From the repository's base branch. Change them there.")
              }
              action={isAdmin && !trouble && !wasAsked && <Button onClick={() => setAsked(true)}>Propose again</Button>}
            >
              {trouble && (
                <p className="rounded-lg border border-accent/45 bg-accent-wash p-3">
                  {trouble} Until it has, no card passes the fitness gate.
                </p>
              )}
              {steps.length > 0 && <CheckSteps steps={steps} />}
            </Group>
            {isAdmin && (wasAsked || trouble) && (
              <Group title="Proposed">
                <ChecksProposal
                  boardKey={key}
                  own={null}
                  onKept={finish}
                  otherwise={() =>
                    wasAsked && (
                      <Button look="quiet" onClick={finish}>
                        Close
                      </Button>
                    )
                  }
                />
              </Group>
            )}
          </>
        )}
      </Reading>
    </Page>
  );
}
