# A card goes through the lanes in this order. A forward move must meet the exit gates of the lane that it leaves and
# the entry gates of the next. Moving back, or to a holding lane, needs only a reason.
id: default
name: Default
description: Agents refine, plan, build and review a rough card, and each step is proven.
lanes:
  - id: backlog
    name: Backlog
    specialist: backlog-refiner
    skip_when_met: true
    exit: [story]

  - id: todo
    name: Todo
    entry: [story]
    specialist: todo-orchestrator
    skip_when_met: true
    exit: [plan]

  - id: dev
    name: Dev
    entry: [dependencies, wip] # wip is met until the lane is given a wip_limit.
    specialist: dev-executor
    exit: [committed, report, scope]

  - id: review
    name: Review
    entry: [fitness, criteria]
    specialist: [qa-frontend, review-guard] # In turn. The first runs only when UI files changed.
    exit: [artifacts, review]

  - id: done
    name: Done
    entry: [committed, scope, fitness, criteria, approval]
    specialist: done-reporter

  - id: blocked
    name: Blocked
    holding: true
    specialist: blocked-resolver
