import { SimpleGrid } from '@mantine/core';

import { formatNumber, formatPercent } from '@/lib/format';

import { Stat } from './stat';

const formatRatio = (value: number | undefined) => value?.toFixed(3);

const SCORES = [
  ['accuracy', 'Accuracy', formatPercent, 'The share of rows that are predicted right.'],
  ['balanced_accuracy', 'Balanced', formatPercent, 'Accuracy if every class were equally common.'],
  ['auc', 'AUC', formatRatio, 'How well the probabilities rank: 0.5 is chance, 1 is perfect.'],
  ['precision', 'Precision', formatPercent, 'Of the rows predicted positive, the share that are.'],
  ['recall', 'Recall', formatPercent, 'Of the positive rows, the share predicted so.'],
  ['f1', 'F1', formatRatio, 'The harmonic mean of precision and recall.'],
  ['mae', 'Mean error', formatNumber, 'The mean absolute error, in the units of the target.'],
  ['rmse', 'RMSE', formatNumber, 'The root mean squared error: large errors weigh more.'],
  ['r2', 'R²', formatRatio, 'The share of the variance explained: 1 is perfect.'],
] as const;

export function Scores({ scores }: { scores: Record<string, number> }) {
  return (
    <SimpleGrid cols={3} spacing="lg" verticalSpacing="sm">
      {SCORES.filter(([name]) => name in scores).map(([name, label, format, help]) => (
        <Stat key={name} label={label} value={format(scores[name])} help={help} />
      ))}
    </SimpleGrid>
  );
}
