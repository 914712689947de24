import { Select } from '@mantine/core';

import type { Schema } from '@/lib/api';
import { useWorkspace } from '@/lib/workspace';

import { NO_ITEMS, useMoves } from './navigation';
import { FieldLabel } from './number-field';
import { BASELINE_COLUMN, BASELINE_MODEL, type SearchOptions } from './search-options';

const HELP = `An older model or prediction column. The screen then shows where the predictions got
  better or worse than those, row by row.`;

/** The same for what people take as one class: 1 and True, or "Yes" and "yes". */
function classKey(label: string): string {
  const key = label.trim().toLowerCase();
  return key === 'true' ? '1' : key === 'false' ? '0' : key;
}

/** Whether a column's values would do as predictions of the target. */
function couldPredict(column: Schema<'Column'>, { task, classes }: Schema<'Dataset'>): boolean {
  const { kind, values, minimum, maximum, distinct } = column;
  if (task === 'regression') return kind === 'number';
  const isShare = kind === 'number' && Number(minimum) >= 0 && Number(maximum) <= 1;
  const keys = new Set(classes.map(classKey));
  const known = values.filter((value) => keys.has(classKey(value)));
  return (isShare && classes.length === 2) || (distinct > 0 && known.length >= distinct);
}

export function BaselineSelect({ options }: { options: SearchOptions }) {
  const { dataset, models, model } = useWorkspace();
  const { change } = useMoves();
  const { target, prediction } = dataset.setup;
  const { baseline, baseline_model_id } = options;
  const older = models
    .filter(({ id }) => id !== model?.id)
    .map(({ id, name }) => ({ value: BASELINE_MODEL + id, label: name }));
  const columns = dataset.columns
    .filter(({ name }) => name !== target && (model || name !== prediction))
    .filter((one) => [prediction, baseline].includes(one.name) || couldPredict(one, dataset))
    .map(({ name }) => ({ value: BASELINE_COLUMN + name, label: name }));
  if (older.length + columns.length === 0) return null;
  const ofModel = baseline_model_id === null ? null : BASELINE_MODEL + baseline_model_id;
  return (
    <Select
      w={150}
      label={<FieldLabel label="Baseline" help={HELP} />}
      aria-label="Baseline"
      placeholder="None"
      clearable
      clearButtonProps={{ 'aria-label': 'Remove the baseline' }}
      data={[
        { group: 'Models', items: older },
        { group: 'Columns', items: columns },
      ]}
      value={baseline === null ? ofModel : BASELINE_COLUMN + baseline}
      comboboxProps={{ width: 240, position: 'bottom-start' }}
      onChange={(value) => change({ ...NO_ITEMS, baseline: value, cuts: null })}
    />
  );
}
