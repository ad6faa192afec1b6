import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Row, Rows } from '../../ui/page';
import { usePolling } from '../../ui/reading';
import { Sentence } from '../../ui/sentence';
import { Spinner } from '../../ui/spinner';
import { StateIcon } from '../../ui/state-icon';
import { Alert } from '../../ui/states';
import { AGENTS, CHECKUP, INSTALL_AGENT, type Agent, type Finding } from './agents.operations';
import { OWN_AGENT } from './own-agent';

const distanceOf = ({ id, path, installable }: Agent) => (path ? 0 : id === OWN_AGENT ? 1 : installable ? 2 : 3);

/** The server's agents, by how near each is to being usable. */
export function useAgents() {
  const { data, problem, reload } = useQuery(AGENTS, {});
  usePolling(data?.agents.some(({ installing }) => installing) ?? false, reload);
  return { data: data?.agents.toSorted((a, b) => distanceOf(a) - distanceOf(b)), problem, reload };
}

/** What stands between a missing agent and its first run. */
export function whatIsMissing({ id, package: pinned, node, installable, advice }: Agent): string {
  if (installable) return `Not installed. Sluice can fetch \`${pinned ?? id}\` from npm.`;
  if (pinned)
    return `Not installed. The server's Node is too old for it: with Node ${String(node)} or newer, run \`sluice agent install ${id}\`.`;
  return `Not found. ${advice ?? ''}`;
}

export function InstallButton({ agent, onDone }: { agent: Agent; onDone: () => void }) {
  const { busy, refusal, run } = useAction();
  const isInstalling = busy || agent.installing;
  const install = () => request(INSTALL_AGENT, { id: agent.id }).finally(onDone).then(refusalIn);
  if (!agent.installable || !agent.advice) return null;
  return (
    <div className="flex max-w-52 flex-col items-end gap-1 py-1">
      <Button aria-label={`Install ${agent.name ?? agent.id}`} disabled={isInstalling} onClick={() => run(install)}>
        {isInstalling && <Spinner />} {isInstalling ? 'Installing…' : 'Install'}
      </Button>
      <Alert message={refusal} />
    </div>
  );
}

/** Starts one agent, or all, as a run would. No prompt is sent, so it costs nothing. */
export function Doctor({ agent, children }: { agent?: string; children: string }) {
  const [findings, setFindings] = useState<Finding[]>([]);
  const { busy, refusal, run } = useAction();
  async function examine() {
    const answer = await request(CHECKUP, { agent });
    const all = answer.data?.result.__typename === 'Checkup' ? answer.data.result.findings : [];
    setFindings(all.filter(({ check, state }) => (agent ? check.startsWith(`${agent} `) : state !== 'unused')));
    return refusalIn(answer);
  }
  return (
    <>
      <Button disabled={busy} onClick={() => run(examine)}>
        {busy && <Spinner />} {children}
      </Button>
      <Alert message={refusal} />
      <Findings findings={findings} />
    </>
  );
}

export function Findings({ findings }: { findings: Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <Rows>
      {findings.map(({ check, state, message, remedy }) => (
        <Row
          key={check}
          icon={<StateIcon state={state === 'ok' ? 'pass' : state} />}
          title={check}
          detail={<Sentence text={`${message} ${remedy ?? ''}`} />}
        />
      ))}
    </Rows>
  );
}
