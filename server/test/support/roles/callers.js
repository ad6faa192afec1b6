// Everyone who can call, by where they stand to the board that the calls are about. Each account also has a role on
// another board, which must count for nothing here.

export const SERVER_ADMINS = ['owner', 'server admin account'];
export const ADMINS = [...SERVER_ADMINS, 'admin token', 'admin account'];
export const TEAM = [...ADMINS, 'member token', 'member account'];
export const PEOPLE = [...TEAM, 'viewer token', 'viewer account'];
export const BOARD_READERS = [...PEOPLE, 'agent token', 'ci token'];
/** The run is always asked about its own card. */
export const CARD_READERS = [...BOARD_READERS, 'run'];

const PEOPLE_ELSEWHERE = ['admin token elsewhere', 'admin account elsewhere'];
export const STRANGERS = [...PEOPLE_ELSEWHERE, 'agent token elsewhere', 'ci token elsewhere', 'run elsewhere'];

export const ANY_PERSON = [...PEOPLE, ...PEOPLE_ELSEWHERE];
export const ADMINS_OF_ANY = [...ADMINS, ...PEOPLE_ELSEWHERE, 'member account', 'viewer account'];
export const ANY_TOKEN = [...CARD_READERS, ...STRANGERS, 'run on another card'];
export const EVERYONE = [...ANY_TOKEN, 'nobody'];
export const ACCOUNTS = EVERYONE.filter((name) => name.includes('account'));
