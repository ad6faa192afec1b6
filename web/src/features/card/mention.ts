const MOST_OFFERED = 6;

/** An `@` inside a word belongs to an address. Chinese and Japanese put no space before one, and may type it wide. */
const BEGUN = /(?<![A-Za-z0-9_])[@＠]((?:[^@＠\s][^@＠\n]{0,39})?)$/;

/** The mention that is being typed at the caret, and those whom it could name. */
export function mentionAt<Person extends { name: string }>(text: string, caret: number, people: Person[]) {
  const typed = BEGUN.exec(text.slice(Math.max(0, caret - 50), caret))?.[1];
  if (typed === undefined) return undefined;
  const placeIn = ({ name }: Person) => name.toLowerCase().indexOf(typed.toLowerCase());
  const offered = people.filter((one) => placeIn(one) >= 0).sort((a, b) => placeIn(a) - placeIn(b));
  return offered.length > 0 ? { start: caret - typed.length - 1, offered: offered.slice(0, MOST_OFFERED) } : undefined;
}
