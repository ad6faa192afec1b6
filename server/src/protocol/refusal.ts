import type { GateName } from './gates/gate.js';

export type RefusalCode = 'invalid' | 'forbidden' | 'not_found' | 'conflict' | 'unavailable';

/** An expected "no". It is returned, never thrown. */
export class Refusal {
  constructor(
    readonly code: RefusalCode,
    readonly message: string,
    /** The gate that the request would have got around, if any. */
    readonly gate: GateName | null = null,
  ) {}

  toString(): string {
    return this.gate ? `${this.gate}: ${this.message}` : this.message;
  }
}

export const invalid = (message: string, gate?: GateName) => new Refusal('invalid', message, gate);
export const forbidden = (message: string, gate?: GateName) => new Refusal('forbidden', message, gate);
export const notFound = (message: string) => new Refusal('not_found', message);
export const conflict = (message: string) => new Refusal('conflict', message);
export const unavailable = (message: string) => new Refusal('unavailable', message);
