/** Measures JSON before it is parsed. Text that is only brackets takes thirty times its size once it is. */
export class JsonGauge {
  private depth = 0;
  private values = 1;
  private place: 'outside' | 'string' | 'escape' = 'outside';

  constructor(private readonly most: { depth: number; values: number }) {}

  /** Takes the next piece, and says which limit is passed, if one is. An empty list or mapping counts as two values. */
  add(piece: string): string | undefined {
    for (let at = 0; at < piece.length; at++) {
      const character = piece[at];
      if (this.place === 'escape') this.place = 'string';
      else if (this.place === 'string') {
        if (character === '"') this.place = 'outside';
        else if (character === '\\') this.place = 'escape';
      } else if (character === '"') this.place = 'string';
      else if (character === ']' || character === '}') this.depth--;
      else if (character === '[' || character === '{' || character === ',') {
        if (character !== ',' && ++this.depth > this.most.depth)
          return `is nested deeper than the limit of ${this.most.depth} levels`;
        if (++this.values > this.most.values) return `has more JSON values than the limit of ${this.most.values}`;
      }
    }
    return undefined;
  }
}
