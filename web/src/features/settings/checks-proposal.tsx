import { useEffect, useState, type ReactNode } from 'react';
import { refusalIn, request, type Answer } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useDraft } from '../../ui/draft';
import { Form, Labelled, TextInput, useAction } from '../../ui/form';
import { Reading, usePolling } from '../../ui/reading';
import { Spinner } from '../../ui/spinner';
import { Alert } from '../../ui/states';
import { CheckSteps } from './check-steps';
import { KEEP, PROPOSE, TRIAL, type Proposed, type Step } from './checks.operations';

const VERDICTS: Partial<Record<string, string>> = {
  running: 'Trying them on a clean checkout. You need not wait.',
  passed: 'They passed on a clean checkout.',
  failed: 'They failed on a clean checkout. No card can pass them until the base branch does.',
  fault: 'The trial was cut short by a fault of the machine.',
};

const commandsOf = (steps: Step[]) => steps.map(({ command }) => command).join('\n');

interface Props {
  boardKey: string;
  onKept: () => void;
  /** The way to go on without keeping anything, given whether the repository needs nothing. */
  otherwise: (hasOwn: boolean) => ReactNode;
  /** Shown if the repository needs nothing. */
  own: ReactNode;
}

/** Proposing only reads files. Nothing runs until the person asks for a trial, or a card reaches its gates. */
export function ChecksProposal({ boardKey: key, onKept, otherwise, own }: Props) {
  const [answer, setAnswer] = useState<Answer<{ result: Proposed }>>();
  const [asked, setAsked] = useState(0);
  useEffect(() => void request(PROPOSE, { key, try: false }).then(setAnswer), [key, asked]);

  return (
    <Reading of={{ ...answer, reload: () => setAsked(asked + 1) }} what="a proposal">
      {({ result }) =>
        result.__typename === 'Refusal' && result.code !== 'not_found' ? (
          <div className="space-y-3">
            {result.code === 'conflict' ? <p>{result.message}</p> : <Alert message={result.message} />}
            {own}
            {otherwise(result.code === 'conflict')}
          </div>
        ) : (
          <Offer boardKey={key} found={result} onKept={onKept} otherwise={otherwise} />
        )
      }
    </Reading>
  );
}

function Offer({ boardKey: key, found, onKept, otherwise }: Omit<Props, 'own'> & { found: Proposed }) {
  const [typed, setTyped] = useDraft(`test-command:${key}`);
  const testCommand = typed.trim() || null;
  const [keeping, trying] = [useAction(), useAction()];
  const { data, reload } = useQuery(TRIAL, { key });
  const last = data?.checksTrial;
  usePolling(last?.state === 'running', reload);

  const proposed = found.__typename === 'Proposal' ? found : undefined;
  const isOfThese = (steps: Step[]) =>
    testCommand ? steps.at(-1)?.command === testCommand : commandsOf(steps) === commandsOf(proposed?.steps ?? []);
  const trial = !trying.busy && last && isOfThese(last.steps) ? last : undefined;
  const state = trying.busy ? 'running' : trial?.state;
  const setUp = proposed?.steps.filter(({ name }) => name === 'set-up') ?? [];
  const steps = testCommand
    ? [...setUp, { name: 'tests', command: testCommand, hard: true, result: null }]
    : proposed?.steps;
  const lacksChecks = !proposed || proposed.files.some(({ path }) => path.endsWith('checks.md'));

  async function keep() {
    const answer = await request(PROPOSE, { key, try: false, testCommand });
    const result = answer.data?.result;
    return refusalIn(result?.__typename === 'Proposal' ? await request(KEEP, { key, files: result.files }) : answer);
  }
  const tryThem = () => request(PROPOSE, { key, try: true, testCommand }).finally(reload).then(refusalIn);

  return (
    <Form onSubmit={() => steps && keeping.run(keep, onKept)}>
      <div className="space-y-3">
        {!proposed && <p>Sluice found no test command in this repository. Type the one that you run.</p>}
        {!lacksChecks && (
          <p>The repository has its own checks. Sluice proposes only the set-up that runs before them.</p>
        )}
        {steps && <CheckSteps steps={trial?.steps ?? steps} />}
        {state && (
          <p role="status" className={`flex items-center gap-2 ${state === 'failed' ? 'text-bad' : 'text-muted'}`}>
            {state === 'running' && <Spinner />} {VERDICTS[state]}
          </p>
        )}
        {lacksChecks && (
          <Labelled
            label={proposed ? 'Or use this test command' : 'Test command'}
            hint="It runs from the repository's top, and passes if it exits with 0."
          >
            <TextInput
              label={proposed ? 'Or use this test command' : 'Test command'}
              placeholder="make test"
              spellCheck={false}
              autoCapitalize="off"
              value={typed}
              onText={setTyped}
            />
          </Labelled>
        )}
        <Alert message={keeping.refusal ?? trying.refusal} />
        <div className="flex flex-wrap gap-2 pt-1">
          <Button look="primary" type="submit" autoFocus={!!proposed} disabled={!steps}>
            Use these checks
          </Button>
          <Button disabled={!steps || state === 'running'} onClick={() => trying.run(tryThem)}>
            Try them now
          </Button>
          {otherwise(false)}
        </div>
      </div>
    </Form>
  );
}
