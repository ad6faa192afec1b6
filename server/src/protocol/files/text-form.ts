// An editor is given a file's text with plain line ends and no byte order mark, and a save puts both back. A file that
// mixes its line ends is given as it is. So saving what was read never changes a byte.

const BOM = '\uFEFF';

const hasBom = (stored: string) => stored.startsWith(BOM) && !stored.startsWith(BOM, 1);

const isCrlf = (stored: string) => stored.includes('\r\n') && !/\r(?!\n)|(?<!\r)\n/.test(stored);

export function toEdit(stored: string): string {
  const text = hasBom(stored) ? stored.slice(1) : stored;
  return isCrlf(text) ? text.replaceAll('\r\n', '\n') : text;
}

/** `edited`, in the form of the text that it replaces. */
export function toStore(edited: string, replaced: string): string {
  const text = isCrlf(replaced) ? edited.replace(/\r?\n/g, '\r\n') : edited;
  return hasBom(replaced) && !text.startsWith(BOM) ? BOM + text : text;
}
