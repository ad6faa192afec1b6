/** It leads every card's id, so a short one reads best. */
const LONGEST = 8;

/** A free key from a repository's name: the name if it is short, else its initials, else its start. */
export function proposeKey(repo: string, taken: string[]): string {
  const name = repo.split(/[/:]/).findLast((part) => part && part !== '.git') ?? '';
  const words = name
    .replace(/\.git$/, '')
    .toUpperCase()
    .match(/[A-Z][A-Z0-9]*/g) ?? ['BOARD'];
  const whole = words.join('');
  const short = words.length > 1 ? words.map((word) => word.charAt(0)).join('') : whole;
  const stem = whole.length <= LONGEST ? whole : short.slice(0, 4);
  let key = stem;
  for (let count = 2; taken.includes(key); count++) key = `${stem}${count}`;
  return key;
}
