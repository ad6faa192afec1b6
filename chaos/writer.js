import { PLANNED } from './board.js';

const ANSWER = '{ ... on Card { id } ... on Refusal { code message } }';
const CREATE = `mutation ($id: String!, $fields: JSON) { createCard(boardId: $id, fields: $fields) ${ANSWER} }`;
const UPDATE = `mutation ($id: String!, $fields: JSON) { updateCard(cardId: $id, fields: $fields) ${ANSWER} }`;
const RETRY = `mutation ($id: String!) { retryCard(cardId: $id) ${ANSWER} }`;

/** A person who adds cards and comments whatever is going on, and remembers which the server said it had saved. */
export class Writer {
  cards = [];
  comments = [];
  unanswered = 0;
  #sent = 0;

  constructor(board, report) {
    Object.assign(this, { board, report });
  }

  /** One card in four is rough, and so needs every lane's specialist. One in twelve depends on the one before. */
  async addCard() {
    const number = ++this.#sent;
    const fields = { title: `Card ${number}`, ...(this.cards.length % 4 === 3 ? {} : PLANNED) };
    const after = this.cards.length % 12 === 10 ? this.cards.at(-1).id : undefined;
    if (after) fields.story = { ...PLANNED.story, dependencies_and_sequencing: { depends_on: [after] } };
    const card = await this.#acknowledged(CREATE, this.board.key, fields);
    if (card) this.cards.push({ id: card.id, title: fields.title, after });
  }

  async comment(id) {
    const text = `Comment ${++this.#sent}`;
    if (await this.#acknowledged(UPDATE, id, { comment: text })) this.comments.push({ id, text });
  }

  async retry(id) {
    return (await this.#acknowledged(RETRY, id)) !== undefined;
  }

  async #acknowledged(operation, id, fields) {
    const answer = await this.board.person.request(operation, { id, fields }).catch(() => undefined);
    if (answer?.id) return answer;
    if (answer?.error?.code === 'unauthenticated') this.report.violation('writes', "The person's token was refused.");
    this.unanswered++;
    return undefined;
  }
}
