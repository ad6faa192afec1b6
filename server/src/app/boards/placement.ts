import { Injectable } from '@nestjs/common';
import { maxBy } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Nodes, type Node } from '../../infra/team/nodes.js';
import { digest } from '../../protocol/text.js';

/** Says which workers may take work. */
@Injectable()
export class Placement {
  constructor(
    private readonly nodes: Nodes,
    private readonly config: Config,
  ) {}

  fit(): Node[] {
    return this.nodes.all.filter(({ works, isPresent, state }) => works && isPresent && state === 'up');
  }

  /** The id of one of them. A key gets the same one on every node, and for as long as that one is fit. */
  choose(key: string): string | undefined {
    if (this.config.isAlone) return this.config.nodeId;
    return maxBy(this.fit(), ({ id }) => parseInt(digest(key + id).slice(0, 12), 16))?.id;
  }
}
