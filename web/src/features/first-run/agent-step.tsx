import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Choice, Choices } from '../../ui/choices';
import { Form } from '../../ui/form';
import { adjustPlace, usePlace } from '../../ui/place';
import { Reading } from '../../ui/reading';
import { Sentence } from '../../ui/sentence';
import { Doctor, InstallButton, useAgents, whatIsMissing } from '../settings/agent-parts';
import { AGENT_CHOICES } from '../settings/board.operations';
import { ModelDialog } from '../settings/model-dialog';
import { OWN_AGENT, useOwnModel } from '../settings/own-agent';
import { StepFooter } from './step-footer';

/** No agent's id has an underscore in front. */
export const NO_AGENT = '_none';

/** `autoFocus` would scroll the heading away. */
const focusInPlace = (button: HTMLElement | null) => button?.focus({ preventScroll: true });

/** The choice stays in the address, and reaches the board only with the last step. */
export function AgentStep({ boardKey: key }: { boardKey: string }) {
  const { data: all, problem, reload } = useAgents();
  const offered = useQuery(AGENT_CHOICES, { key });
  const agents = offered.data && all?.filter(({ id }) => offered.data?.agentChoices.some((one) => one.id === id));
  const chosen = usePlace().agent ?? agents?.find(({ path }) => path)?.id ?? NO_AGENT;
  const choice = (id: string) => ({
    name: 'agent',
    checked: chosen === id,
    onChoose: () => adjustPlace({ agent: id }, 'replace'),
  });
  const own = useOwnModel();
  const [isChoosing, setChoosing] = useState(false);
  function takeOwn() {
    reload();
    own.reload();
    choice(OWN_AGENT).onChoose();
  }

  return (
    <>
      <Reading of={{ data: agents, problem: problem ?? offered.problem, reload }} what="the agents">
        {(listed) => (
          <Form onSubmit={() => adjustPlace({ step: 'card', agent: chosen })}>
            <Choices label="Agent">
              {listed.map((agent) => (
                <Choice
                  key={agent.id}
                  title={agent.name ?? agent.id}
                  detail={
                    agent.id === OWN_AGENT ? (
                      own.line
                    ) : (
                      <Sentence
                        text={
                          agent.path
                            ? `Found. ${agent.signIn ? `If it is not signed in yet: ${agent.signIn}` : ''}`
                            : whatIsMissing(agent)
                        }
                      />
                    )
                  }
                  disabled={!agent.path}
                  {...choice(agent.id)}
                >
                  {!agent.path && agent.installable && <InstallButton agent={agent} onDone={reload} />}
                  {agent.id === OWN_AGENT && (
                    <Button onClick={() => setChoosing(true)}>{own.model ? 'Change model' : 'Choose model'}</Button>
                  )}
                </Choice>
              ))}
              <Choice title="None for now" detail="Cards wait until the board has one." {...choice(NO_AGENT)} />
            </Choices>
            <StepFooter>
              <Button look="primary" type="submit" ref={focusInPlace}>
                Continue
              </Button>
              {chosen !== NO_AGENT && (
                <Doctor key={chosen} agent={chosen}>
                  Check that it starts
                </Doctor>
              )}
            </StepFooter>
          </Form>
        )}
      </Reading>
      {isChoosing && <ModelDialog stored={own.model} onSaved={takeOwn} onClose={() => setChoosing(false)} />}
    </>
  );
}
