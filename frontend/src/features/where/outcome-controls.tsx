import { Select } from '@mantine/core';

import { useWorkspace } from '@/lib/workspace';

import { NO_ITEMS, useMoves } from './navigation';
import { atLeastOne, FieldLabel, NumberField } from './number-field';
import type { SearchOptions } from './search-options';

const PREDICTIONS = 'predictions';
const SCORE = 'score:';

// These are in the units of what was compared before.
const UNIT_BOUND = { prune: null, above: null };

interface Props {
  options: SearchOptions;
  hasPredictions: boolean;
}

export function OutcomeSelect({ options: { score }, hasPredictions }: Props) {
  const { dataset } = useWorkspace();
  const { change } = useMoves();
  const scores = dataset.columns
    .filter(({ kind, name }) => kind === 'number' || name === score)
    .map(({ name }) => ({ value: SCORE + name, label: name }));
  const predictions = hasPredictions ? [{ value: PREDICTIONS, label: 'Predictions' }] : [];
  const help = 'Predictions against the true values, or any numeric column as a score or ranking.';
  return (
    <Select
      w={160}
      ta="left"
      label={<FieldLabel label="Compare" help={help} />}
      aria-label="Compare"
      placeholder="Pick a column"
      nothingFoundMessage="No numeric column"
      searchable={scores.length > 10}
      data={[...predictions, { group: 'A column as the score', items: scores }]}
      value={score === null ? (predictions[0]?.value ?? null) : SCORE + score}
      allowDeselect={false}
      comboboxProps={{ width: 240, position: 'bottom-start' }}
      onChange={(value) => {
        const score = value?.startsWith(SCORE) ? value.slice(SCORE.length) : null;
        change({ ...UNIT_BOUND, score, ...NO_ITEMS, cuts: null });
      }}
    />
  );
}

const VALUATIONS = [
  { value: 'mean', label: 'Mean score' },
  { value: 'top_k', label: 'Share in the top k' },
  { value: 'power', label: 'Rank to a power' },
];

/** For a score column, in place of the metric: its mean, or what a rank by it is worth. */
export function RankingControls({ ranking }: Pick<SearchOptions, 'ranking'>) {
  const { change } = useMoves();
  const help = `Compare the average score, the share of rows that make the top k, or the average of
    rank^exponent, which weighs the first places most.`;
  return (
    <>
      <Select
        w={180}
        label={<FieldLabel label="Metric" help={help} />}
        aria-label="Metric"
        data={VALUATIONS}
        value={ranking?.valuation ?? 'mean'}
        allowDeselect={false}
        onChange={(rank) => change({ ...UNIT_BOUND, rank: rank === 'mean' ? null : rank })}
      />
      {ranking?.valuation === 'top_k' && (
        <NumberField
          w={90}
          label="k"
          whole
          value={ranking.k ?? null}
          check={atLeastOne}
          onCommit={(k) => change({ k })}
        />
      )}
      {ranking?.valuation === 'power' && (
        <NumberField
          w={90}
          label="Exponent"
          value={ranking.exponent ?? null}
          onCommit={(exponent) => change({ exponent })}
        />
      )}
      {ranking && (
        <Select
          w={120}
          label="Rank 1 is"
          data={[
            { value: 'highest', label: 'Highest' },
            { value: 'lowest', label: 'Lowest' },
          ]}
          value={ranking.ascending ? 'lowest' : 'highest'}
          allowDeselect={false}
          onChange={(first) => change({ first })}
        />
      )}
    </>
  );
}
