import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Choice, Choices } from '../../ui/choices';
import { useDraft } from '../../ui/draft';
import { Form, Labelled, TextInput, useAction } from '../../ui/form';
import { goTo } from '../../ui/place';
import { Reading } from '../../ui/reading';
import { Spinner } from '../../ui/spinner';
import { Alert } from '../../ui/states';
import { useViewer } from '../workspace/viewer';
import { BOARD_DRAFT, CREATE_BOARD, SURROUNDINGS, type Surroundings } from './first-run.operations';
import { StepFooter } from './step-footer';
import { WorkflowChoice } from './workflow-choice';

export function RepositoryStep() {
  const reading = useQuery(SURROUNDINGS, {});
  return (
    <Reading of={reading} what="repositories">
      {(surroundings) => <RepositoryForm {...surroundings} lookAgain={reading.reload} />}
    </Reading>
  );
}

function RepositoryForm(props: Surroundings & { lookAgain: () => void }) {
  const { nearbyRepositories: nearby, workflows, sandbox, lookAgain } = props;
  const viewer = useViewer();
  const [repo, setRepo] = useDraft('new-board:repo');
  const [key, setKey] = useDraft('new-board:key');
  const [base, setBase] = useDraft('new-board:base');
  const [workflow, setWorkflow] = useDraft('new-board:workflow');
  const [image, setImage] = useDraft('new-board:image');
  const [onHost, setOnHost] = useState(false);
  const lacksSandbox = sandbox.state !== 'ok';
  const executor = image.trim() ? 'container' : lacksSandbox && onHost ? 'host' : 'sandbox';
  const { data, problem } = useQuery(BOARD_DRAFT, { repo }, repo);
  const proposed = problem ? undefined : data?.boardDraft;
  const { busy, refusal, run } = useAction();

  async function create() {
    // What is on the screen may be the proposal for an earlier keystroke.
    const { data: fresh, problem: flaw } = await request(BOARD_DRAFT, { repo });
    if (flaw) return flaw.message;
    const draft = fresh.boardDraft;
    const answer = await request(CREATE_BOARD, {
      repo: draft.repo,
      key: key.trim() || draft.key,
      base: base.trim() || draft.base,
      executor,
      settings: executor === 'container' ? { container: { image: image.trim() } } : null,
      workflow: workflow || null,
    });
    if (answer.data?.result.__typename === 'Board') {
      const place = { view: 'new-board', board: answer.data.result.key };
      // Back then shows the board that was made, and not a form that would make a second.
      goTo({ ...place, step: 'repository' }, 'replace');
      goTo({ ...place, step: 'checks' });
      for (const clear of [setRepo, setKey, setBase, setWorkflow, setImage]) clear('');
      viewer.reload();
    }
    return refusalIn(answer);
  }

  const label = nearby.length > 0 ? 'Or a path or URL' : 'Path or URL';
  return (
    <Form onSubmit={() => run(create)}>
      <div className="space-y-4">
        {lacksSandbox && (
          <section aria-label="No sandbox" className="space-y-2 rounded-lg border border-accent/45 bg-accent-wash p-3">
            <h2 className="font-semibold text-accent">There is no sandbox on this machine</h2>
            <p>
              {sandbox.message}. {sandbox.remedy}
            </p>
            <Button onClick={lookAgain}>Look again</Button>
            <label className="flex items-start gap-2">
              <input type="checkbox" className="mt-1 accent-ink" checked={onHost} onChange={() => setOnHost(!onHost)} />
              Run on the host instead. Agents and checks can then read and change all that the server&apos;s user can.
            </label>
          </section>
        )}
        {nearby.length > 0 && (
          <Choices label="Repositories nearby">
            {nearby.map((path) => (
              <Choice
                key={path}
                name="repo"
                dense
                title={path.split('/').at(-1)}
                detail={path}
                checked={repo === path}
                onChoose={() => setRepo(path)}
              />
            ))}
          </Choices>
        )}
        <Labelled label={label}>
          <TextInput
            label={label}
            placeholder="~/code/shop, or git@host:team/shop.git"
            required
            spellCheck={false}
            autoCapitalize="off"
            autoFocus={nearby.length === 0}
            value={repo}
            onText={setRepo}
          />
        </Labelled>
        <div className="grid grid-cols-2 gap-3 [&_input]:placeholder:text-ink">
          <Labelled label="Key" hint={`Cards are ${(key.trim() || proposed?.key || 'KEY').toUpperCase()}-1 and up.`}>
            <TextInput label="Key" placeholder={proposed?.key} spellCheck={false} value={key} onText={setKey} />
          </Labelled>
          <Labelled label="Base branch" hint="Work starts from it.">
            <TextInput
              label="Base branch"
              list="branches"
              placeholder={proposed && (proposed.base ?? 'Its default branch')}
              spellCheck={false}
              autoCapitalize="off"
              value={base}
              onText={setBase}
            />
          </Labelled>
          <datalist id="branches">
            {proposed?.branches.map((branch) => (
              <option key={branch} value={branch} />
            ))}
          </datalist>
        </div>
        <WorkflowChoice workflows={workflows} chosen={workflow} onChoose={setWorkflow} />
        <Labelled label="Container image" hint="Optional. Agents and checks then run in it, with Podman or Docker.">
          <TextInput
            label="Container image"
            placeholder="docker.io/library/node:24"
            spellCheck={false}
            autoCapitalize="off"
            value={image}
            onText={setImage}
          />
        </Labelled>
      </div>
      <StepFooter>
        <Alert message={refusal} />
        <Button look="primary" type="submit" disabled={!repo.trim() || (lacksSandbox && executor === 'sandbox')}>
          {busy && <Spinner />} {busy ? 'Copying the repository…' : 'Create board'}
        </Button>
      </StepFooter>
    </Form>
  );
}
