import { basename } from 'node:path';
import { sumBy } from 'es-toolkit';
import { output, table } from '../output.js';
import { dimensionsIn, findRoot } from './project.js';

export async function validate(): Promise<void> {
  const dimensions = (await dimensionsIn(findRoot())).map(({ name, weight, source, metrics }) => {
    return { name, weight, source: basename(source), path: source, metrics: metrics.length };
  });
  // Fractions do not add up exactly in binary.
  const total_weight = Number(sumBy(dimensions, ({ weight }) => weight).toFixed(9));
  const valid = total_weight === 100;

  const rows = dimensions.map(({ name, weight, metrics, path }) => [name, String(weight), String(metrics), path]);
  const verdict = valid ? 'PASS: The weights total 100.' : `FAIL: The weights total ${total_weight}, not 100.`;
  output.result(
    { valid, total_weight, dimensions },
    `${table([['DIMENSION', 'WEIGHT', 'METRICS', 'FILE'], ...rows])}\n\n${verdict}`,
  );
  process.exitCode = valid ? 0 : 1;
}
