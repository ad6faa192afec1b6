/** The milliseconds that a `Retry-After` header asks for. It holds seconds, or a date on the sender's clock. */
export function retryAfterIn(header: string | null | undefined, sentAt: number): number | undefined {
  if (!header) return undefined;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - sentAt;
  return wait >= 0 ? wait : undefined;
}
