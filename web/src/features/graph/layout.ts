import { Graph, layout } from '@dagrejs/dagre';

/** Two fit side by side on a phone. */
export const BOX = { width: 168, height: 82 };

interface Point {
  x: number;
  y: number;
}

/** Top to bottom, so that what can run side by side stands side by side. */
export function layOut<Node extends { id: string; dependsOn: string[] }>(nodes: Node[]) {
  // By place, since a key may be any text, and the library keeps its nodes in a plain object.
  const places = new Map(nodes.map(({ id }, place) => [id, `n${place}`]));
  const arrows = nodes.flatMap((node, place) =>
    node.dependsOn.flatMap((id) => {
      const from = places.get(id);
      return from === undefined ? [] : { from, to: `n${place}` };
    }),
  );
  const tied = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  const graph = new Graph().setGraph({ nodesep: 12, ranksep: 32, edgesep: 8 });
  for (const name of places.values()) if (tied.has(name)) graph.setNode(name, { ...BOX });
  // The library puts the last arrow out of a card on the left.
  for (const { from, to } of arrows.toReversed()) graph.setEdge(from, to, {});
  if (tied.size > 0) layout(graph);

  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  const centreOf = (name: string) => graph.node(name) as Point;
  return {
    size: { width, height },
    boxes: nodes.flatMap((node, place) => {
      if (!tied.has(`n${place}`)) return [];
      const { x, y } = centreOf(`n${place}`);
      return { node, left: x - BOX.width / 2, top: y - BOX.height / 2 };
    }),
    paths: arrows.map(({ from, to }) => {
      const [start, end] = [centreOf(from), centreOf(to)];
      const { points } = graph.edge(from, to) as { points: Point[] };
      // The library also bends an arrow between each two rows. Only where it passes a row does it need to.
      const passes = points.slice(1, -1).filter((_, index) => index % 2 === 1);
      return curveThrough([start, ...passes, end]);
    }),
    loose: nodes.filter((_, place) => !tied.has(`n${place}`)),
  };
}

/** Straight down past each row, and curved in the gaps between them. */
function curveThrough(centres: Point[]): string {
  const half = BOX.height / 2;
  return centres
    .slice(1)
    .map(({ x, y }, index) => {
      const from = centres[index] ?? { x, y };
      const [top, bottom] = [from.y + half, y - half];
      const middle = (top + bottom) / 2;
      return `${index === 0 ? 'M' : 'L'}${from.x},${top}C${from.x},${middle} ${x},${middle} ${x},${bottom - 5}v5`;
    })
    .join('');
}
