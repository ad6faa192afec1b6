/** Documents only: a section of its own, a specialist of its own, and a short cut. */
export const PRESS = `id: press
description: From a pitch to a published note.
sections:
  note:
    description: What readers are told.
    schema:
      type: object
      required: [headline, link]
      additionalProperties: false
      properties:
        headline: { $ref: '#/$defs/line' }
        link: { type: string, format: uri }
      $defs:
        line: { type: string, pattern: '^[A-Z]', maxLength: 60 }
specialists:
  - id: writer
    name: Writer
    description: Writes the note.
    writes: note
    tools: [get_card, update_card, move_card]
    prompt: You write for readers in a hurry.
lanes:
  - id: draft
    specialist: writer
    moves: [legal, published, held]
  - id: legal
    wip_limit: 2
  - id: published
    entry: [note]
  - id: held
    holding: true
`;

export const NOTE = { headline: 'Discounts are here', link: 'https://example.com/discounts' };
