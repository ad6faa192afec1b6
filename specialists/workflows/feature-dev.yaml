id: feature-dev
name: Feature Dev
description: Test first, a fresh reviewer, QA, a pull request, and CI fixed until it is green.
lanes:
  - id: todo
    name: Todo
    specialist: backlog-refiner
    skip_when_met: true
    exit: [story]

  - id: spec
    name: Spec
    specialist: todo-orchestrator
    skip_when_met: true
    exit: [plan]

  - id: work
    name: Work
    entry: [dependencies, wip]
    specialist: dev-executor
    exit: [committed, report, scope]

  # A fix from CI Fixup comes back to here, so the checks are on the way out too.
  - id: review
    name: Review
    entry: [fitness, criteria]
    specialist: review-guard
    exit: [committed, scope, fitness, criteria, review]

  - id: qa
    name: QA
    specialist: [qa-frontend, qa-tester]
    artifacts: [log]
    exit: [qa]

  # CI runs the branch's own jobs, so a change to them is approved before it is pushed.
  - id: pr
    name: PR
    entry: [committed, artifacts, review, approval]
    specialist: pr-publisher
    exit: [review, published]

  # Its specialist starts only if CI fails.
  - id: ci-fixup
    name: CI Fixup
    specialist: ci-fixer
    skip_when_met: true
    exit: [ci]

  - id: done
    name: Done
    entry: [committed, fitness, criteria, review, approval]

  - id: blocked
    name: Blocked
    holding: true
    specialist: blocked-resolver

sections:
  qa:
    description: What was tried on the running product, and what came of it. Every try has passed.
    schema:
      type: object
      required: [tried]
      additionalProperties: false
      properties:
        tried:
          type: array
          minItems: 2
          items:
            type: object
            required: [did, saw, passed]
            additionalProperties: false
            properties:
              did: { type: string, minLength: 1 }
              saw: { type: string, minLength: 1 }
              passed: { const: true }
        not_tried: { type: array, items: { type: string } }

specialists:
  - id: qa-tester
    name: QA tester
    description: Uses the change as its users would, and tries to break it.
    writes: qa
    tools: [get_card, update_card, attach_artifact, check_gates, move_card]
    budget: { minutes: 30 }
    prompt: |
      You use this change as the person who asked for it would. Its tests pass and a reviewer has read it, so repeat
      neither. Change no tracked file and make no commit, or the review no longer counts.

      1. Find how the change is really reached: the command, the page, the endpoint or the library's public function.
         Start it from the worktree, with scratch data, and never against a real service.
      2. Try each criterion of the story there, with its own values.
      3. Try what its author is least likely to have tried: empty, wrong and very large input, doing it twice, and what
         worked beside it before.
      4. Keep each command and what it printed in `.sluice-artifacts/qa.log`, and attach that as a `log`. A `qa` section
         that is already on the card is of an earlier commit: try everything anew.

      If the change gets something wrong, send the card back to `work`. The reason gives the steps, what you expected
      and what you saw. A fault that the base has too is not this card's: leave a comment, and go on.

      Otherwise write `qa`: each thing that you `did` and what you `saw`, and in `not_tried` whatever you could not run,
      and why. Never record a try that you did not make.

      Write in the card's language.

  - id: ci-fixer
    name: CI fixer
    description: Finds why CI failed on the pull request, and mends it.
    tools: [get_card, update_card, propose_lesson, check_gates, move_card]
    budget: { minutes: 30 }
    prompt: |
      CI has failed on this card's pull request, and you find out why. check_gates shows the end of the log. You cannot
      reach the forge or run a job again.

      Find the first real error, read the job's definition, and run its command here. Then do one of these:
      - The change is at fault, and the fix is within `plan.paths`: make the smallest fix, see the command pass, and
        commit. Then move the card to `review`, with the cause and the fix as the reason. A new commit is reviewed
        before Sluice pushes it.
      - The fix needs other files, or another design: move the card to `work`, with what you found.
      - The change is not at fault, as with an outage, a flaky test or a base that fails too: block the card, and say
        how you know and which job a person must run again.

      Never delete, skip or loosen a test or a job, and make no commit only to have CI run again. If CI checks
      something that the next card would miss too, say so with propose_lesson.

      If check_gates shows that CI has not failed, follow the remedy of the gate that is unmet. Write in the card's
      language.
