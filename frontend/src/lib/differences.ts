import type { Schema } from './api';
import { formatNumber } from './format';

type Model = Schema<'Model'>;

/** A change of probability in percentage points, to match the probabilities beside it. */
function formatPoints(size: number): string {
  const points = size * 100;
  return `${Number(points.toFixed(points < 0.1 ? 3 : points < 1 ? 2 : 1))} pp`;
}

/** How the size of a prediction difference is written. */
export function differenceFormat({ task }: Pick<Model, 'task'>): (size: number) => string {
  return task === 'regression' ? formatNumber : formatPoints;
}

/** What a prediction difference changes: `label` is null for a regressor. */
export function explainedQuantity(
  { output }: Pick<Model, 'output'>,
  label: string | null,
  target: string | null | undefined,
): string {
  if (label !== null) return `${output} of “${label}”`;
  return target == null ? 'prediction' : `predicted ${target}`;
}
