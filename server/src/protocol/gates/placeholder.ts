const MARKER = /^(tbd|tba|tbc|to be (determined|decided|defined|confirmed)|lorem ipsum)\b|^(todo|fixme) ?[:(-]/;
const FILLER =
  /^(to ?do|fixme|wip|n ?a|none|null|x+|placeholder|later|fill (this )?in( later)?|(acceptance )?(criterion|criteria|ac) ?\d*|待定|待补充|待确认|待填写|暂无|无|略)?$/;

/** Whether the text only stands in for something that was never written. "The todo list is sorted" is real text. */
export function isPlaceholder(text: string): boolean {
  const start = text.trim().slice(0, 200).toLowerCase();
  const words = start.replace(/[^\p{L}\p{N}]+/gu, ' ').trim();
  return MARKER.test(start) || MARKER.test(words) || FILLER.test(words);
}
