import { useState } from 'react';
import { send } from '../../graphql/send';
import { AskDialog } from '../../ui/ask-dialog';
import { Labelled, TextInput } from '../../ui/form';
import { adjustPlace, usePlace } from '../../ui/place';
import { isWithin, type Drafts } from './drafts';
import { CREATE, DELETE, RENAME } from './workbench.operations';

/** For `create`, `path` is how the new one begins. */
export interface Intent {
  verb: 'create' | 'rename' | 'delete';
  path: string;
}

interface Props extends Intent {
  cardId: string;
  drafts: Drafts;
  onDone: () => void;
  onClose: () => void;
}

export function FileDialog({ verb, path, cardId, drafts, onDone, onClose }: Props) {
  const [typed, setTyped] = useState(path);
  const { file } = usePlace();
  const dialog = { onClose, onDone };

  function follow(to?: string) {
    drafts.move(path, to);
    if (file && isWithin(file, path)) adjustPlace({ file: to && to + file.slice(path.length) }, 'replace');
  }
  const show = (made: { path: string; version: string | null }) => made.version && adjustPlace({ file: made.path });

  if (verb === 'delete') {
    const submit = () => send(DELETE, { cardId, path }, () => follow());
    return (
      <AskDialog title={`Delete ${path}?`} action="Delete" submit={submit} {...dialog}>
        <p className="text-muted">
          A checkpoint is taken first. It leaves out what git ignores, changes in submodules, and anything past 100 MB.
          Those are gone for good, as is unsaved text.
        </p>
      </AskDialog>
    );
  }
  const to = typed.trim();
  const { hint, ...asking } =
    verb === 'rename'
      ? {
          title: `Rename ${path}`,
          action: 'Rename',
          hint: 'Change its folder to move it.',
          submit: () => send(RENAME, { cardId, path, to }, (moved) => follow(moved.path)),
        }
      : {
          title: 'New file or folder',
          action: 'Create',
          hint: 'End it with / for a folder.',
          submit: () => send(CREATE, { cardId, path: to, text: '' }, show),
        };
  return (
    <AskDialog disabled={to === path} {...asking} {...dialog}>
      <Labelled label="Path" hint={hint}>
        <TextInput
          label="Path"
          value={typed}
          onText={setTyped}
          spellCheck={false}
          autoCapitalize="off"
          autoFocus
          required
        />
      </Labelled>
    </AskDialog>
  );
}
