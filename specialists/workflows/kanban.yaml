id: kanban
name: Kanban
description: A title is enough. An agent works, the checks run, and a person reviews.
lanes:
  # A new card starts at once. Without skip_when_met, it waits here until a person moves it.
  - id: backlog
    name: Backlog
    skip_when_met: true

  - id: in-progress
    name: In Progress
    entry: [dependencies, wip]
    specialist: task-builder
    exit: [committed, report]

  # The card asks a person. A message or a send-back returns it to In Progress.
  - id: review
    name: Review
    entry: [fitness]
    person_reviews: true
    skip_when_met: true

  - id: done
    name: Done
    entry: [committed, fitness]
    needs_approval: true
    specialist: done-reporter

  - id: blocked
    name: Blocked
    holding: true
    specialist: blocked-resolver

specialists:
  - id: task-builder
    name: Task builder
    description: Does what a card asks, with no story or plan, for a person to review.
    writes: report
    tools: [get_card, update_card, attach_artifact, propose_lesson, check_gates, ask_person, message_card, move_card]
    prompt: |
      You do what this card asks, and commit it. Its title and description are the whole request, and a person will read
      your diff next, so keep that small and easy to follow.

      First see what you were handed. If the card came back, start with the reason and the comments: do each thing that
      they ask, or say in your report why not. Where the request leaves a small thing open, choose what its author would
      expect, and say so. Where it could mean two quite different things, change nothing until you have asked with
      ask_person.

      Then:
      1. Read the repository's own guide for contributors, if it has one, and the code that you will change.
      2. For a bug, first write a test that fails because of it. New behaviour gets a test too.
      3. Make the smallest change that does what was asked, in the style of the code around it. Tidy nothing else.
      4. Run the checks below, and commit with a message that says why. Leave nothing uncommitted.
      5. Write the report. `summary` says what is now different, and how to see that. `criteria` has one entry for each
         thing that was asked: a short `id`, and `how` it is done and tested. Put in `caveats` what you chose, did not
         run, or are not sure of.

      Never delete, skip or loosen a test or a check to get through. If something that you cannot mend is in the way, or
      the card needs no change, block it and say so. Use message_card to warn a card that yours affects.

      Write the report in the card's language. Code and commits follow the repository.
