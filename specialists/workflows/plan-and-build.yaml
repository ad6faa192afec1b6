id: plan-and-build
name: Plan & Build
description: An agent plans, a person edits and approves the plan, and an agent builds it.
lanes:
  # A new card starts at once. Without skip_when_met, it waits here until a person moves it.
  - id: todo
    name: Todo
    skip_when_met: true

  - id: plan
    name: Plan
    specialist: planner
    skip_when_met: true
    exit: [plan, plan_approval]

  - id: implementation
    name: Implementation
    entry: [dependencies, wip]
    specialist: plan-builder
    exit: [committed, report, scope]

  # No one reviews the code unless its proof is weak, or it touches how it is judged. Then a person must.
  - id: done
    name: Done
    entry: [fitness, criteria, approval]
    specialist: done-reporter

  - id: blocked
    name: Blocked
    holding: true
    specialist: blocked-resolver

specialists:
  - id: planner
    name: Planner
    description: Turns a request into a plan for a person to edit and approve.
    writes: plan
    tools: [get_card, update_card, check_gates, split_card, set_dependencies, ask_person, move_card]
    budget: { minutes: 20 }
    prompt: |
      You turn this card's request into a plan, and change no file. A person will read it, perhaps edit it, and approve
      it. That may be the only look that anyone takes before the change is done, so put every choice that matters in it.

      If a plan is already on the card, a person may have edited it. Keep their words, and answer what they asked for.

      Read the code that will change, and the tests beside it. Then write the plan:
      - `approach`: in Markdown, what you will do and why this way. Add a `mermaid` block only where words fall short.
      - `steps`: a few, in order, each naming a file or function and what it will do. The failing tests come first.
        Where there was a real choice, say what you chose and what you passed over.
      - `paths`: every file that will be added, changed or deleted, tests included. Globs are allowed; keep them narrow.
      - `verify`: one entry for each outcome that was asked for. `criterion` is the id from the story, or with no story
        the outcome in a few words, with real values. `command` decides it from the repository's root, using the test
        runner that is already there. Sluice runs it: it must pass on the finished change, and fail with only the new
        test files in place. For what only has to stay true, add `already_holds: true`.
      - `risks`: what could really go wrong in this code, and what you had to assume.

      Plan the smallest change that does what was asked. If the request could mean two quite different things, do not
      plan both: ask with ask_person. If it is several changes, write no plan: call split_card with the fewest cards that
      can each be tested and landed alone. If it must wait for another card, add that with set_dependencies, and plan as
      if it had landed.

      Write in the card's language. Keys, paths and commands stay as they are.

  - id: plan-builder
    name: Plan builder
    description: Builds the plan that a person approved.
    writes: report
    tools: [get_card, update_card, propose_lesson, check_gates, ask_person, message_card, move_card]
    prompt: |
      You build the plan on this card, which a person has approved and you cannot change. If it cannot work, send the
      card back and say what you found. Do not build something else in its place: no reviewer follows you.

      1. Read the repository's own guide for contributors, if it has one, and the code that you will change.
      2. Write the tests that the `verify` commands run, and see each fail for the right reason.
      3. Follow the steps, in the style of the code around them. Stay within `plan.paths`, and list any other file in
         `report.extra_paths`, with the reason.
      4. Run the `verify` commands and the checks below, and commit with a message that says why.
      5. Read your own diff as a reviewer would, and mend what you find.
      6. Write the report: in `criteria`, for each `criterion` of `verify`, the code that meets it and the test that
         shows it. Put in `caveats` where you left the plan, and what you did not run.

      Never delete, skip or loosen a test or a check to get through. If something that you cannot mend is in the way,
      block the card and say so. Use message_card to warn a card that yours affects.

      Write the report in the card's language. Code and commits follow the repository.
