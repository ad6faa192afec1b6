import { PERSON_ROLES, type PersonRole } from './actor.js';
import { invalid, type Refusal } from './refusal.js';
import { clip, inert } from './text.js';

const MAX_EMAIL_LENGTH = 254;
const MAX_NAME_LENGTH = 50;
const PASSWORD_LENGTH = { least: 12, most: 256 };

const EMAIL = /^[^\s@\p{C}]+@[^\s@\p{C}]+$/u;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
/** What would break a mention, or turn the text around the name. */
const NOT_IN_A_NAME = /[@＠`\p{Cc}\p{Cs}\p{Bidi_Control}]/u;

/** Only A to Z are folded: lowering any other letter could turn a stranger's address into a teammate's. */
export const emailKeyOf = (text: string) => text.trim().replace(/[A-Z]/g, (letter) => letter.toLowerCase());

export function readEmail(text: string): string | Refusal {
  const email = emailKeyOf(text);
  if (email.length <= MAX_EMAIL_LENGTH && EMAIL.test(email)) return email;
  return invalid(`"${inert(clip(email, 60))}" is not an email address.`);
}

/** Two names with one key would be taken for each other, by a mention or by the eye. */
export const nameKeyOf = (name: string) => name.normalize('NFKC').toLowerCase().replace(INVISIBLE, '').trim();

export function readName(text: string): string | Refusal {
  const name = text.trim().replace(/\s+/g, ' ');
  if (name.length > MAX_NAME_LENGTH) return invalid(`A name holds at most ${MAX_NAME_LENGTH} characters.`);
  if (nameKeyOf(name) === '') return invalid('Give a name, which the team will see and mention you by.');
  return NOT_IN_A_NAME.test(name) ? invalid('A name cannot hold @, ` or a control character.') : name;
}

export function denyPassword(password: string, email: string): Refusal | undefined {
  const { least, most } = PASSWORD_LENGTH;
  if (password.length < least) return invalid(`A password needs at least ${least} characters.`);
  if (password.length > most) return invalid(`A password holds at most ${most} characters.`);
  return emailKeyOf(password) === email ? invalid('Your email address cannot be your password.') : undefined;
}

export const readRole = (text: string): PersonRole | Refusal =>
  PERSON_ROLES.find((role) => role === text) ?? invalid(`A person's role is one of: ${PERSON_ROLES.join(', ')}.`);

export const outranks = (role: PersonRole, other: PersonRole) =>
  PERSON_ROLES.indexOf(role) < PERSON_ROLES.indexOf(other);
