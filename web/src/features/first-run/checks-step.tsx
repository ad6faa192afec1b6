import { useQuery } from '../../graphql/use-query';
import { LinkButton } from '../../ui/link-button';
import { goTo, type Place } from '../../ui/place';
import { CheckSteps } from '../settings/check-steps';
import { ChecksProposal } from '../settings/checks-proposal';
import { CHECKS } from '../settings/checks.operations';

export function ChecksStep({ boardKey, next }: { boardKey: string; next: Place }) {
  const steps = useQuery(CHECKS, { key: boardKey }).data?.checks.steps ?? [];
  return (
    <ChecksProposal
      boardKey={boardKey}
      own={steps.length > 0 && <CheckSteps steps={steps} />}
      onKept={() => goTo(next)}
      otherwise={(hasOwn) => (
        <LinkButton look={hasOwn ? 'primary' : 'quiet'} to={next}>
          {hasOwn ? 'Continue' : 'Skip for now'}
        </LinkButton>
      )}
    />
  );
}
