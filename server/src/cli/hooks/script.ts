import { join } from 'node:path';
import { dataFolder } from '../../infra/config/paths.js';
import { shellWord } from '../../protocol/shell-word.js';
import { hooksFolder, SENDER } from './event.js';
import { SCRIPT_NAME } from './settings.js';
import type { HookTool } from './tools.js';

export const scriptFile = () => join(hooksFolder(), SCRIPT_NAME);

/**
 * It names neither Node nor Sluice's package, so that it stays the same, and trusted, when they move.
 * With no script it still reads the event, since a tool reports a broken pipe.
 */
export const commandFor = (tool: HookTool) =>
  `/bin/sh ${shellWord(scriptFile())} ${tool.id} $PPID >/dev/null 2>&1 || cat >/dev/null`;

/** The agent waits only for `cat`. Node, which takes far longer to start, is left behind to do the rest. */
export const script =
  () => `# Written by \`sluice hooks install\`. Reports one event of an agent's session, in the background.
export SLUICE_HOME=${shellWord(dataFolder())}
node=${shellWord(process.execPath)}
[ -x "$node" ] || node=node
unset NODE_OPTIONS

# The time of this file is the time of the event.
umask 077
event="$SLUICE_HOME/hooks/event.$$"
cat >"$event" || { rm -f "$event"; exit 1; }

# A tool that exits, or whose terminal closes, must not take its last event with it.
trap '' HUP INT
set -- "$node" ${shellWord(SENDER)} "$@"
command -v setsid && set -- setsid "$@"
{ rm -f "$event"; exec "$@"; } <"$event" &
`;
