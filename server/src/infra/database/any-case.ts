import { escapeRegExp, uniq } from 'es-toolkit';

/** Under the C locale Postgres knows the case of ASCII letters only, so the pattern spells out each letter's forms. */
export const inAnyCase = (text: string) =>
  text.normalize('NFC').replace(/[^]/gu, (letter) => {
    if (letter === '\0') return '\\u0000';
    const cases = uniq([letter, letter.toUpperCase(), letter.toLowerCase(), letter.toUpperCase().toLowerCase()]);
    const forms = uniq([...cases, ...cases.map((form) => form.normalize('NFD'))]).map(escapeRegExp);
    if (forms.length === 1) return forms.join('');
    return forms.every((form) => form.length === 1) ? `[${forms.join('')}]` : `(?:${forms.join('|')})`;
  });
