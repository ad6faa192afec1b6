import { useState } from 'react';
import { send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Labelled, Select, TextArea, TextInput } from '../../ui/form';
import { useViewer } from '../workspace/viewer';
import { CONNECT_FORGE, FORGE_GUESS, type Connection } from './forge.operations';
import { KINDS } from './kinds';

const KIND_OPTIONS = [
  { value: '', label: 'Find out' },
  ...Object.entries(KINDS).map(([value, kind]) => ({ value, label: kind?.name ?? value })),
];
const CREDENTIALS = [
  { value: 'token', label: 'A token' },
  { value: 'app', label: 'A GitHub App' },
];
const VERBATIM = { spellCheck: false, autoCapitalize: 'off', autoComplete: 'off', required: true };

type Name = 'kind' | 'url' | 'repository' | 'by' | 'token' | 'appId' | 'privateKey';

interface Props {
  boardKey: string;
  present: Connection | null;
  onConnected: (notes: string[]) => void;
  onClose: () => void;
}

/** Nothing here is a draft: a credential must not be left in the browser's storage. */
export function ConnectDialog({ boardKey: key, present, onConnected, onClose }: Props) {
  const { isServerAdmin } = useViewer().me;
  const guess = useQuery(FORGE_GUESS, { key }).data?.forgeGuess;
  const [typed, setTyped] = useState<Partial<Record<Name, string>>>({});
  const [issuesOnly, setIssuesOnly] = useState(present?.issuesOnly ?? false);
  const [allowHttp, setAllowHttp] = useState(false);
  const known = present ?? guess;
  const values: Record<Name, string> = {
    ...{ kind: known?.kind ?? '', url: known?.url ?? '', repository: known?.repository ?? '' },
    ...{ by: present?.appId ? 'app' : 'token', token: '', appId: present?.appId ?? '', privateKey: '' },
    ...typed,
  };
  const field = (name: Name) => ({
    value: values[name],
    onText: (text: string) => setTyped({ ...typed, [name]: text }),
  });
  const { kind, token, appId, privateKey } = values;
  const isApp = kind === 'github' && values.by === 'app';

  function submit() {
    // What was not typed is left to the server, which splits a guessed address only once it knows the kind.
    const isTyped = typed.url !== undefined || typed.repository !== undefined;
    const address = isTyped ? { url: values.url, repository: values.repository } : {};
    const credential = isApp ? { appId, privateKey } : { token };
    const forge = { kind: kind || null, ...address, ...credential, issuesOnly, allowHttp };
    return send(CONNECT_FORGE, { key, forge }, ({ notes }) => onConnected(notes));
  }

  return (
    <AskDialog
      title={present ? 'Connect again' : 'Connect a forge'}
      action="Connect"
      submit={submit}
      onDone={onClose}
      onClose={onClose}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <Labelled label="URL">
          <TextInput
            label="URL"
            placeholder="https://github.com"
            readOnly={!isServerAdmin}
            {...VERBATIM}
            {...field('url')}
          />
        </Labelled>
        <Labelled label="Repository">
          <TextInput
            label="Repository"
            placeholder="team/shop"
            readOnly={!isServerAdmin}
            {...VERBATIM}
            {...field('repository')}
          />
        </Labelled>
        {!isServerAdmin && (
          <p className="-mt-2 text-xs text-muted sm:col-span-2">
            Only an admin of the whole server can name another repository.
          </p>
        )}
        <Labelled label="Kind">
          <Select label="Kind" options={KIND_OPTIONS} {...field('kind')} />
        </Labelled>
        {kind === 'github' && (
          <Labelled label="Sign in with">
            <Select label="Sign in with" options={CREDENTIALS} {...field('by')} />
          </Labelled>
        )}
      </div>
      {isApp ? (
        <>
          <Labelled label="App ID">
            <TextInput label="App ID" {...VERBATIM} {...field('appId')} />
          </Labelled>
          <Labelled label="Private key" hint="The whole .pem file. It cannot be read back, and no agent gets it.">
            <TextArea label="Private key" rows={3} {...VERBATIM} {...field('privateKey')} />
          </Labelled>
        </>
      ) : (
        <Labelled label="Token" hint={`${KINDS[kind]?.token ?? ''} It cannot be read back, and no agent gets it.`}>
          <TextInput label="Token" type="password" {...VERBATIM} {...field('token')} />
        </Labelled>
      )}
      <Tick checked={issuesOnly} onTick={setIssuesOnly}>
        Only import issues, and deliver by push
      </Tick>
      {values.url.startsWith('http:') && values.url !== present?.url && (
        <Tick checked={allowHttp} onTick={setAllowHttp}>
          Allow plain http, which sends the credential unencrypted
        </Tick>
      )}
    </AskDialog>
  );
}

function Tick({ checked, onTick, children }: { checked: boolean; onTick: (on: boolean) => void; children: string }) {
  return (
    <label className="flex items-start gap-2">
      <input type="checkbox" className="mt-1 accent-ink" checked={checked} onChange={() => onTick(!checked)} />
      {children}
    </label>
  );
}
