import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Form, Labelled, Select, TextArea, TextInput, useAction } from '../../ui/form';
import { Group, Page, Row, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { Tag } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { BOARD_SETTINGS, CONFIGURE_BOARD, type BoardSettings } from './board.operations';
import { SaveBar, useEdits } from './edits';
import { Facts } from './facts';
import { PERMITS, type Verdict } from './permissions.operations';

const LISTS = [
  { effect: 'allow', name: 'Allow', example: 'run npm test' },
  { effect: 'ask', name: 'Ask a person', example: 'run npm install' },
  { effect: 'deny', name: 'Deny', example: 'edit db/migrations/**' },
] as const;

const OTHERWISE = [
  { value: 'ask', label: 'Ask a person' },
  { value: 'deny', label: 'Deny it, so that nothing waits' },
];

const EFFECTS: Partial<Record<string, string>> = { allow: 'Allowed', ask: 'Asks a person', deny: 'Denied' };

type Permissions = Partial<Record<'allow' | 'ask' | 'deny', string[]> & { otherwise: string }>;

export function PermissionsPage({ board }: { board: BoardSummary }) {
  const reading = useQuery(BOARD_SETTINGS, { key: board.key });
  const { isAdmin } = rightsOn(board);
  return (
    <Page
      title="Permissions"
      lead="What agents may do unasked. Some things, such as a push, are denied whatever these say."
    >
      <Reading of={reading} what="the rules">
        {(data) => <Rules board={data.board} isAdmin={isAdmin} onSaved={reading.reload} />}
      </Reading>
      {isAdmin && <Rehearsal boardKey={board.key} />}
    </Page>
  );
}

function Rules({
  board: { key, settings },
  isAdmin,
  onSaved,
}: {
  board: BoardSettings;
  isAdmin: boolean;
  onSaved: () => void;
}) {
  const {
    allow = [],
    ask = [],
    deny = [],
    otherwise = 'ask',
  } = (settings as { permissions?: Permissions }).permissions ?? {};
  const saved = { allow: allow.join('\n'), ask: ask.join('\n'), deny: deny.join('\n'), otherwise };
  const { field, save, bar } = useEdits(`permissions:${key}`, saved, (changes) => {
    const lists = LISTS.map(({ effect }) => [effect, changes[effect]?.match(/\S(.*\S)?/g)] as const);
    const permissions = { ...Object.fromEntries(lists), otherwise: changes.otherwise };
    return request(CONFIGURE_BOARD, { key, settings: { permissions } }).finally(onSaved).then(refusalIn);
  });
  if (!isAdmin)
    return <Facts of={Object.fromEntries(LISTS.map(({ effect, name }) => [name, saved[effect] || 'No rules']))} />;

  return (
    <Group title="Rules" lead="One to a line: run WORDS, read GLOB, edit GLOB, env NAME, mcp SERVER/TOOL or fetch.">
      <Form onSubmit={save}>
        <p className="text-xs text-muted">
          Rules keep no secret. They do not see what a command does once it runs, and agents other than Sluice’s own may
          read the worktree without asking.
        </p>
        <div className="grid gap-4 sm:grid-cols-3">
          {LISTS.map(({ effect, name, example }) => (
            <Labelled key={effect} label={name}>
              <TextArea label={name} rows={5} spellCheck={false} placeholder={`e.g. ${example}`} {...field(effect)} />
            </Labelled>
          ))}
          <Labelled label="When in doubt">
            <Select label="When in doubt" options={OTHERWISE} {...field('otherwise')} />
          </Labelled>
        </div>
        <SaveBar {...bar} />
      </Form>
    </Group>
  );
}

function Rehearsal({ boardKey: key }: { boardKey: string }) {
  const [command, setCommand] = useState('');
  const [verdicts, setVerdicts] = useState<Verdict[]>([]);
  const { refusal, run } = useAction();
  async function ask() {
    const { data, problem } = await request(PERMITS, { key, command });
    setVerdicts(data?.permits ?? []);
    return problem?.message;
  }
  return (
    <Group
      title="Would this be allowed?"
      lead="By the saved rules. The command is not run, and the first verdict decides."
    >
      <Form onSubmit={() => run(ask)}>
        <div className="flex items-center gap-2">
          <TextInput
            label="Command"
            placeholder="npm test && git push"
            required
            spellCheck={false}
            value={command}
            onText={setCommand}
          />
          <Button type="submit">Ask</Button>
        </div>
      </Form>
      <Alert message={refusal} />
      {verdicts.length > 0 && (
        <Rows>
          {verdicts.map(({ act, effect, why }, index) => (
            <Row key={index} title={<code>{act}</code>} detail={why}>
              <Tag>{EFFECTS[effect] ?? effect}</Tag>
            </Row>
          ))}
        </Rows>
      )}
    </Group>
  );
}
