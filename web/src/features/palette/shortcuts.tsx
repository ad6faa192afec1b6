import { useState } from 'react';
import { offeredCommands } from '../../ui/commands';
import { OpenDialog } from '../../ui/dialog.open';
import { Key } from '../../ui/stamps';
import { byGroup, keyName } from './listing';

/** The keys that work on the screen behind it. */
export function Shortcuts({ onClose }: { onClose: () => void }) {
  const [commands] = useState(() => offeredCommands().flatMap(({ key, ...rest }) => (key ? [{ ...rest, key }] : [])));
  const working = commands.filter((command) => commands.find(({ key }) => key === command.key) === command);
  return (
    <OpenDialog title="Keyboard shortcuts" onClose={onClose}>
      <div tabIndex={0} className="gap-x-8 outline-none sm:columns-2">
        {byGroup(working).map(([group, members]) => (
          <section key={group} className="mb-4 break-inside-avoid">
            <h3 className="mb-1 text-xs text-muted">{group}</h3>
            <dl>
              {[...new Set(members.map(({ label }) => label))].map((label) => (
                <div key={label} className="flex items-center justify-between gap-3 py-0.5">
                  <dt className="truncate">{label}</dt>
                  <dd className="flex shrink-0 gap-1">
                    {members
                      .filter((member) => member.label === label)
                      .map(({ key }) => (
                        <Key key={key} spoken>
                          {keyName(key)}
                        </Key>
                      ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </OpenDialog>
  );
}
