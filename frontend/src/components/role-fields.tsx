import { Select, SimpleGrid } from '@mantine/core';

import type { Schema } from '@/lib/api';
import { withRole, type SingleRole } from '@/lib/roles';

// Past this, a list is searched rather than scrolled.
const MAX_OPTIONS = 200;

const TASKS = [
  { value: 'classification', label: 'Classes' },
  { value: 'regression', label: 'Quantities' },
] as const;

interface Props {
  columns: Schema<'Column'>[];
  setup: Schema<'Setup'>;
  /** What the setup amounts to, as far as that is known. */
  settled: { classes: string[]; positive?: string | null; task?: Schema<'Dataset'>['task'] };
  /** Why the target cannot change, if it cannot. */
  targetLock?: string;

  onChange: (setup: Schema<'Setup'>) => void;
}

export function RoleFields({ columns, setup, settled, targetLock, onChange }: Props) {
  const numeric = columns.filter(({ kind }) => kind === 'number').map(({ name }) => name);
  const locked = targetLock !== undefined;
  const names = columns.map(({ name }) => name);
  const numericTarget = setup.target != null && numeric.includes(setup.target);

  const field = (role: SingleRole, data: string[]) => ({
    data,
    value: setup[role] ?? null,
    searchable: true,
    clearable: true,
    allowDeselect: false,
    limit: MAX_OPTIONS,
    clearButtonProps: { 'aria-label': `Clear the ${role}` },
    onChange: (name: string | null) =>
      onChange(withRole(setup, name ?? setup[role] ?? '', name === null ? 'attribute' : role)),
  });

  return (
    <SimpleGrid type="container" cols={{ base: 1, '440px': 2, '900px': numericTarget ? 5 : 4 }}>
      <Select
        {...field('target', names)}
        label="Target"
        description={targetLock ?? 'The true outcome'}
        placeholder="Choose a column"
        readOnly={locked}
        variant={locked ? 'filled' : undefined}
        error={setup.prediction != null && setup.target == null && 'Predictions need a target'}
      />
      <Select
        {...field('prediction', names)}
        label="Prediction"
        description="Labels, probabilities or estimates"
        placeholder="None: use a model"
      />
      <Select
        label="Positive class"
        description="The outcome that is flagged"
        placeholder={settled.classes.length ? 'Choose a class' : 'No classes'}
        data={settled.classes}
        value={setup.positive ?? settled.positive ?? null}
        disabled={settled.classes.length === 0}
        searchable
        limit={MAX_OPTIONS}
        allowDeselect={false}
        clearable={setup.positive != null}
        clearButtonProps={{ 'aria-label': 'Clear the positive class' }}
        onChange={(positive) => onChange({ ...setup, positive })}
      />
      {numericTarget && (
        <Select
          label="The target holds"
          description="Classification or regression"
          placeholder="Decided from its values"
          data={TASKS}
          value={setup.task ?? settled.task ?? null}
          readOnly={locked}
          variant={locked ? 'filled' : undefined}
          allowDeselect={false}
          onChange={(task) => onChange({ ...setup, task, positive: null, threshold: null })}
        />
      )}
      <Select
        {...field('score', numeric)}
        label="Score"
        description="A number to compare groups by"
        placeholder="None"
      />
    </SimpleGrid>
  );
}
