import { useEffect, useRef } from 'react';
import { isFree } from './keys';

/** Something that a person can do on the present screen: from the palette, and by its key if it has one. */
export interface Command {
  label: string;
  /** As `KeyboardEvent.key` names it, so `J` is Shift with j. */
  key?: string;
  /** It makes sense only as a key, such as a step to the next row, and the palette leaves it out. */
  keyOnly?: boolean;
  run: () => void;
}

/** Newest first, so that a panel's key wins over that of the screen behind it. */
let offers: { group: string; list: () => Command[] }[] = [];

export const offeredCommands = () => offers.flatMap(({ group, list }) => list().map((one) => ({ ...one, group })));

function onKeyDown(event: KeyboardEvent) {
  const command = isFree(event) && offeredCommands().find(({ key }) => key === event.key);
  if (!command) return;
  event.preventDefault();
  command.run();
}

/** Offers commands, under a heading, for as long as the component is on the screen. */
export function useCommands(group: string, commands: (Command | false | undefined)[]): void {
  const latest = useRef(commands);
  useEffect(() => {
    latest.current = commands;
  });
  useEffect(() => {
    const offer = { group, list: () => latest.current.filter((command) => typeof command === 'object') };
    offers = [offer, ...offers];
    addEventListener('keydown', onKeyDown);
    return () => {
      offers = offers.filter((other) => other !== offer);
    };
  }, [group]);
}
