/** What an agent says that it has used. Null is unknown, which is not zero. */
export interface Reported {
  /** Input and output of every request, cached input included. */
  tokens: number | null;
  usd: number | null;
}

export interface Usage extends Reported {
  /** Time at work. Waiting for a check or a person does not count. */
  seconds: number;
}
