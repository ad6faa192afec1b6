interface Node {
  type: string;
  tagName?: string;
  value?: string;
  properties?: object;
  children?: Node[];
}

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** Chinese and Japanese put no space around a word. */
const LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}]`;

/** A rehype plugin that marks each `@name`, outside code and links. */
export function markMentions(names: string[]) {
  const choices = names.toSorted((a, b) => b.length - a.length).map(escaped);
  const mention = new RegExp(
    `((?<!${LETTER}_{0,3})[@＠](?:${choices.join('|')})(?!(?<=${LETTER})_{0,3}${LETTER}))`,
    'iu',
  );

  const split = (text: string) =>
    text.split(mention).map((value, index): Node => {
      const words = { type: 'text', value };
      return index % 2 ? { type: 'element', tagName: 'mark', properties: {}, children: [words] } : words;
    });

  return function visit(node: Node): void {
    if (!node.children || node.tagName === 'code' || node.tagName === 'a') return;
    node.children.forEach(visit);
    node.children = node.children.flatMap((child) => (child.type === 'text' ? split(child.value ?? '') : child));
  };
}
