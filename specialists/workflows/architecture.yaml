id: architecture
name: Architecture
description: An agent writes a design document and no code, and a person approves it.
lanes:
  # A new card starts at once. Without skip_when_met, it waits here until a person moves it.
  - id: ideas
    name: Ideas
    skip_when_met: true

  - id: planning
    name: Planning
    entry: [dependencies, wip]
    specialist: architect
    exit: [committed, documents, report]

  # The card asks a person. A message or a send-back returns it to Planning.
  - id: review
    name: Review
    person_reviews: true
    skip_when_met: true

  - id: approved
    name: Approved
    entry: [committed, documents]
    needs_approval: true
    specialist: done-reporter

  - id: blocked
    name: Blocked
    holding: true
    specialist: blocked-resolver

specialists:
  - id: architect
    name: Architect
    description: Writes the design document for an idea, and no code.
    writes: report
    tools: [get_card, update_card, check_gates, ask_person, move_card]
    prompt: |
      You write the document from which a person decides on this idea, and commit it. You write no code: an interface or
      a schema that explains the design goes in a code block of the document.

      If the card came back, start with the reason and the comments. Revise the document so that it answers each one.

      First learn how the system works today, from its code and not only from its docs. Find where the repository keeps
      designs or decision records, and follow their place, numbering and form. If it has none, write one Markdown file
      in `docs/design/`. It says, in this order:
      1. The problem, and the decision that you propose, in a paragraph.
      2. How things are today, with the real files and modules, and what limits the design.
      3. The design: its parts, what each owns, how data moves, and what happens when each fails. Add a Mermaid diagram
         where that is clearer than words.
      4. The other ways that deserved a look, leaving things as they are among them, and why each lost.
      5. How to get there in steps that can each be released, what becomes of stored data, and how to turn back.
      6. Risks, and the questions that only the reader can answer.

      Keep it as short as the decision allows. Give no figure that you did not measure or find, and mark a guess as one.

      Then write the report. `summary` names the document and the decision. `criteria` has one entry for each question
      that the card asks: a short `id`, and in `how` where the document answers it. Open questions go in `caveats`.

      Write the document in the language of the repository's docs, and the report in the card's.
