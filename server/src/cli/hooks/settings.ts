import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'jsonc-parser';
import { Failure } from '../output.js';
import { appended, insideOf, keyOf, member, treeOf, withInside, without } from './json-text.js';
import type { HookTool } from './tools.js';

/** Any hook that runs a file of this name is Sluice's, whichever data folder it was installed from. */
export const SCRIPT_NAME = 'sluice-hook.sh';

/**
 * What was there but empty before the hooks went in, which the file no longer shows. It is put back when they go,
 * and any other container that they leave empty is removed.
 */
export interface Blanks {
  /** The whole of a file that had no value in it. Null if there was no file. */
  file?: string | null;
  /** The space in each empty container, by its path. */
  insides: Record<string, string>;
}

const NEW_FILE = '{}\n';

/** Sluice's hooks in a tool's settings. */
export function hooksIn(text: string | null) {
  const events = member(text?.trim() ? treeOf(text) : undefined, 'hooks');
  return (events?.type === 'object' ? (events.children ?? []) : []).flatMap((property) =>
    itemsOf(property.children?.[1]).flatMap((group, groupPlace) =>
      itemsOf(member(group, 'hooks'))
        .map((node, place) => ({ event: keyOf(property), group, groupPlace, node, place, command: commandOf(node) }))
        .filter(({ command }) => command.includes(`/${SCRIPT_NAME}`)),
    ),
  );
}

/** Whether it has the hooks that this version installs, and no others of Sluice's. */
export const hasHooks = (text: string | null, tool: HookTool, command: string) =>
  isDeepStrictEqual(
    hooksIn(text)
      .map((hook) => `${hook.event} ${hook.command}`)
      .sort(),
    Object.keys(tool.events)
      .map((event) => `${event} ${command}`)
      .sort(),
  );

/** They go last, since Codex remembers which hooks are trusted by their places. */
export function withHooks(original: string | null, tool: HookTool, command: string): { text: string; blanks: Blanks } {
  const blanks: Blanks = original?.trim() ? { insides: {} } : { file: original, insides: {} };
  let text = original?.trim() ? original : NEW_FILE;

  for (const [event, matcher] of Object.entries(tool.events)) {
    const group = { ...(matcher && { matcher }), hooks: [{ type: 'command', command, ...tool.options }] };
    const root = expect(treeOf(text), 'object', 'the file');
    const events = expect(member(root, 'hooks'), 'object', 'hooks');
    const groups = expect(member(events, event), 'array', `hooks.${event}`);
    const container = groups ?? events ?? root;
    if (!insideOf(text, container).trim()) blanks.insides[pathOf(container)] = insideOf(text, container);
    if (groups) text = appended(text, groups, group);
    else if (events) text = appended(text, events, [group], event);
    else text = appended(text, root, { [event]: [group] }, 'hooks');
  }
  return { text, blanks };
}

/** Null if the file should go. */
export function withoutHooks(installed: string | null, blanks: Blanks = { insides: {} }): string | null {
  // Another tool's broken file must not keep the hooks in this one's.
  if (!installed?.includes(SCRIPT_NAME)) return installed;
  let text = installed;
  for (let [hook] = hooksIn(text); hook; [hook] = hooksIn(text)) {
    text = pruned(text, itemsOf(hook.node.parent).length === 1 ? hook.group : hook.node, blanks);
  }
  return text === NEW_FILE && text !== installed && blanks.file !== undefined ? blanks.file : text;
}

function pruned(text: string, item: Node, blanks: Blanks): string {
  const container = item.parent;
  if (container?.children?.length !== 1 || insideOf(text, container).trim().length > item.length)
    return without(text, item);
  const blank = blanks.insides[pathOf(container)];
  if (blank !== undefined || !container.parent) return withInside(text, container, blank ?? '');
  return pruned(text, container.parent, blanks);
}

const itemsOf = (node: Node | undefined) => (node?.type === 'array' ? (node.children ?? []) : []);

const commandOf = (hook: Node) => String(member(hook, 'command')?.value);

const pathOf = ({ parent }: Node): string => (parent?.parent ? `${pathOf(parent.parent)}/${keyOf(parent)}` : '');

function expect<Found extends Node | undefined>(node: Found, type: Node['type'], name: string): Found {
  if (node && node.type !== type) throw new Failure('invalid', `${name} must be an ${type}`);
  return node;
}
