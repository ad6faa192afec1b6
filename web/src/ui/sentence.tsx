/** Messages quote paths and globs, which Markdown would mangle, so only their backticks are read. */
export function Sentence({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
