import { Settings2, SquareArrowOutUpRight } from 'lucide-react';
import { useState, type ComponentProps } from 'react';
import { request } from '../../graphql/request';
import { AskDialog } from '../../ui/ask-dialog';
import { Button, buttonClass } from '../../ui/button';
import { CopyButton, NOT_COPIED, useCopy } from '../../ui/copy';
import { Labelled, Select, TextInput } from '../../ui/form';
import { Alert } from '../../ui/states';
import { store, useStored } from '../../ui/stored';
import { EDITORS, isSshHost } from './editor-links';
import type { Machine } from './machine';
import { OPEN_IN_EDITOR } from './workbench.operations';

function useEditor() {
  const chosen = useStored('localStorage', 'editor');
  return EDITORS.find(({ name }) => name === chosen) ?? EDITORS[0];
}

interface Props {
  cardId: string;
  machine: Machine;
}

/** To the worktree, or with `file` an icon that leads to that. */
export function EditorLink({ cardId, machine: { ssh, path: folder }, file }: Props & { file?: string }) {
  const { name, linkTo } = useEditor();
  const look: ComponentProps<'a'> = file
    ? { className: `${buttonClass('quiet')} px-1.5!`, 'aria-label': `Open the file in ${name}` }
    : { className: buttonClass('plain') };
  return (
    <a
      href={linkTo({ ssh, folder, file })}
      title={`Open in ${name}. You then count as an author of the card.`}
      onClick={() => void request(OPEN_IN_EDITOR, { cardId })}
      {...look}
    >
      <SquareArrowOutUpRight /> {!file && `Open in ${name}`}
    </a>
  );
}

export function EditorSettings({ machine }: Pick<Props, 'machine'>) {
  const [isOpen, setOpen] = useState(false);
  const label = 'Editor, SSH host and path';
  return (
    <>
      <Button look="quiet" aria-label={label} title={label} className="px-1.5!" onClick={() => setOpen(true)}>
        <Settings2 />
      </Button>
      {isOpen && <SettingsDialog machine={machine} onClose={() => setOpen(false)} />}
    </>
  );
}

function SettingsDialog({ machine, onClose }: Pick<Props, 'machine'> & { onClose: () => void }) {
  const [editor, setEditor] = useState<string>(useEditor().name);
  const [ssh, setSsh] = useState(machine.ssh);

  function keep() {
    const host = ssh.trim();
    if (host && !isSshHost(host)) return 'Give user@host, or a name in ~/.ssh/config, where a port can be set too.';
    store('localStorage', 'editor', editor);
    machine.setSsh(host);
    return undefined;
  }
  const options = EDITORS.map(({ name }) => ({ value: name, label: name }));
  return (
    <AskDialog
      title="Open in your editor"
      action="Remember"
      submit={() => Promise.resolve(keep())}
      onDone={onClose}
      onClose={onClose}
    >
      <Labelled label="Editor">
        <Select label="Editor" value={editor} options={options} onText={setEditor} />
      </Labelled>
      <Labelled
        label="SSH host"
        hint={`The worktree is on ${machine.worker ?? machine.host}. Leave this empty if that is the machine you are at.`}
      >
        <TextInput label="SSH host" placeholder="user@host" value={ssh} onText={setSsh} spellCheck={false} />
      </Labelled>
      <Copyable text={machine.path} />
      <p className="text-xs text-muted">
        Your editor runs outside the sandbox, and an agent wrote these files. Do not let it trust the folder unread.
      </p>
    </AskDialog>
  );
}

export function Copyable({ text }: { text: string }) {
  const { state, shown, copy } = useCopy(text);
  return (
    <div className="space-y-1">
      <div className="flex items-center gap-2">
        <code ref={shown} className="min-w-0 flex-1 rounded-md border bg-sunken px-2.5 py-1.5 text-ink">
          {text}
        </code>
        <CopyButton isDone={state === 'done'} onCopy={copy} />
      </div>
      <Alert message={state === 'failed' ? NOT_COPIED : undefined} />
    </div>
  );
}
