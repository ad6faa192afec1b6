/** The start and the end of a command's output. However much it prints, this holds a bounded amount. */
export class OutputEnds {
  private head = '';
  private tail = '';
  private seen = 0;

  constructor(private readonly keep: number) {}

  readonly add = (text: string): void => {
    const room = this.keep - this.head.length;
    this.seen += text.length;
    this.head += text.slice(0, room);
    this.tail += text.slice(room);
    if (this.tail.length > 2 * this.keep) this.tail = this.tail.slice(-this.keep);
  };

  toString(): string {
    const tail = this.tail.slice(-this.keep);
    const dropped = this.seen - this.head.length - tail.length;
    return this.head + (dropped > 0 ? `\n[${dropped} characters left out]\n` : '') + tail;
  }
}
