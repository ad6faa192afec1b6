/** One word, in any shell. With a bare `=` it could be an assignment. */
export const shellWord = (word: string) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export const shellLine = (words: string[]) => words.map(shellWord).join(' ');
