import { useState, type ReactNode } from 'react';
import { send } from '../../graphql/send';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { Labelled, TextArea, TextInput } from '../../ui/form';
import { Group, Page, Row, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { Sentence } from '../../ui/sentence';
import { Tag } from '../../ui/stamps';
import { StateIcon } from '../../ui/state-icon';
import { Doctor, InstallButton, useAgents, whatIsMissing } from './agent-parts';
import { ADD_AGENT, REMOVE_AGENT, type Agent } from './agents.operations';
import { ModelDialog } from './model-dialog';
import { REMOVE_MODEL } from './model.operations';
import { OWN_AGENT, useOwnModel } from './own-agent';
import { RemoveButton } from './remove-button';

export function AgentsPage() {
  const reading = useAgents();
  const own = useOwnModel();
  const [isAdding, setAdding] = useState(false);
  const [isChoosing, setChoosing] = useState(false);
  function reload() {
    reading.reload();
    own.reload();
  }
  return (
    <Page
      title="Agents"
      lead="The programs that can work on cards. Each board chooses one under General."
      action={<Button onClick={() => setAdding(true)}>Add agent</Button>}
    >
      <Reading of={reading} what="the agents">
        {(agents) => (
          <Rows>
            {agents.map((agent) =>
              agent.id === OWN_AGENT ? (
                <AgentRow key={agent.id} agent={agent} onChanged={reload} line={own.line}>
                  <Button onClick={() => setChoosing(true)}>{own.model ? 'Change model' : 'Choose model'}</Button>
                  {own.model && (
                    <RemoveButton name="the model" remove={(close) => send(REMOVE_MODEL, {}, close).finally(reload)}>
                      Its key is deleted, and boards that use this agent wait until it has another.
                    </RemoveButton>
                  )}
                </AgentRow>
              ) : (
                <AgentRow key={agent.id} agent={agent} onChanged={reload} />
              ),
            )}
          </Rows>
        )}
      </Reading>
      <Group title="Doctor" lead="Checks git, Postgres and the sandbox, and starts each agent. It calls no model.">
        <Doctor>Run the doctor</Doctor>
      </Group>
      {isAdding && <AddAgent onSent={reading.reload} onClose={() => setAdding(false)} />}
      {isChoosing && <ModelDialog stored={own.model} onSaved={reload} onClose={() => setChoosing(false)} />}
    </Page>
  );
}

const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

interface RowProps {
  agent: Agent;
  onChanged: () => void;
  /** Instead of where it was found. */
  line?: ReactNode;
  children?: ReactNode;
}

function AgentRow({ agent, onChanged, line, children }: RowProps) {
  const { id, name, path, version, advice, boards, pause, added } = agent;
  const found = `Found at \`${path ?? ''}\`${version ? `, version ${version}` : ''}. ${advice ?? ''}`;
  const whileMissing = boards.length > 0 ? 'failed' : 'missing';
  return (
    <Row
      icon={<StateIcon state={pause ? 'usage_limit' : path ? 'pass' : whileMissing} />}
      title={
        <span className="flex flex-wrap items-center gap-2">
          {name ?? id} {boards.length > 0 && <Tag>{`Used by ${boards.join(', ')}`}</Tag>}
        </span>
      }
      detail={
        <>
          {line ?? <Sentence text={path ? found : whatIsMissing(agent)} />}
          {pause && (
            <p className="text-accent">
              Paused by a usage limit until {DAY_AND_TIME.format(new Date(pause.until))}. {pause.message}
            </p>
          )}
        </>
      }
    >
      {children}
      <InstallButton agent={agent} onDone={onChanged} />
      {added && (
        <RemoveButton name={name ?? id} remove={(close) => send(REMOVE_AGENT, { id }, close).finally(onChanged)}>
          Sluice forgets how to start it. The program itself stays on the server.
        </RemoveButton>
      )}
    </Row>
  );
}

const linesOf = (text: string) => text.match(/\S(.*\S)?/g) ?? [];

function AddAgent({ onSent, onClose }: { onSent: () => void; onClose: () => void }) {
  const [form, setForm] = useState({ id: '', command: '', args: '', env: '', state: '' });
  const field = (name: keyof typeof form) => ({
    spellCheck: false,
    value: form[name],
    onText: (text: string) => setForm({ ...form, [name]: text }),
  });
  function submit() {
    const { id, command, args, env, state } = form;
    const agent = {
      id: id.trim(),
      command: command.trim(),
      args: linesOf(args),
      env: env.match(/[^\s,]+/g),
      state: linesOf(state),
    };
    return send(ADD_AGENT, agent, onClose).finally(onSent);
  }
  return (
    <AskDialog title="Add an agent that speaks ACP" action="Add" submit={submit} onClose={onClose}>
      <Labelled label="Id" hint="An agent that has this id already is replaced.">
        <TextInput label="Id" placeholder="goose" required {...field('id')} />
      </Labelled>
      <Labelled label="Command">
        <TextInput
          label="Command"
          placeholder="A program on the server's PATH, or its full path"
          required
          {...field('command')}
        />
      </Labelled>
      <Labelled label="Arguments">
        <TextArea label="Arguments" placeholder="One to a line" {...field('args')} />
      </Labelled>
      <Labelled label="Server variables that it may see">
        <TextInput label="Server variables that it may see" placeholder="OPENAI_API_KEY" {...field('env')} />
      </Labelled>
      <Labelled label="Folder of its sign-in and sessions">
        <TextInput label="Folder of its sign-in and sessions" placeholder="~/.config/goose" {...field('state')} />
      </Labelled>
    </AskDialog>
  );
}
