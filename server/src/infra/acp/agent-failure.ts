/** Whatever goes wrong with an agent, in words for a person. `kind` tells the supervisor what could help. */
export class AgentFailure extends Error {
  /** For a usage limit: when the provider says that it ends. */
  readonly resetsAt: number | undefined;

  constructor(
    readonly kind: 'not_installed' | 'misconfigured' | 'not_signed_in' | 'usage_limit' | 'provider_error' | 'crashed',
    message: string,
    { resetsAt, cause }: { resetsAt?: number; cause?: unknown } = {},
  ) {
    super(message, { cause });
    this.resetsAt = resetsAt;
  }
}
