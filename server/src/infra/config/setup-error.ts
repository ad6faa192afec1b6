/** Something about the machine or its settings that a person can mend. It is shown without a stack. */
export class SetupError extends Error {}
