import { Box, NumberInput, Text } from '@mantine/core';
import { useState } from 'react';

import type { Schema } from '@/lib/api';
import { canEdit, VIEWER_REASON } from '@/lib/projects';
import { useChangeDataset, useChangeModel } from '@/lib/queries';

import { Help } from './help';

const DEFAULT_THRESHOLD = 0.5;
const NO_THRESHOLD = 'Likeliest class wins';
const HELP =
  'A row is given the positive class once its probability reaches this value. Every table, chart and explanation follows it.';

interface Props {
  dataset: Schema<'Dataset'>;
  /** Without a model, the threshold is that of the dataset's probability column. */
  model?: Schema<'Model'>;
}

export function ThresholdControl({ dataset, model }: Props) {
  const changeDataset = useChangeDataset(dataset.id);
  const changeModel = useChangeModel(model?.id ?? 0);
  const [draft, setDraft] = useState<string | null>(null);

  const saved = (model ? model.threshold : dataset.setup.threshold) ?? null;
  const positive = (saved === null ? null : model?.positive) ?? dataset.positive;
  const binary = model ? model.classes.length === 2 : dataset.has_probabilities;
  // Among more classes the likeliest wins, unless the positive one is given a threshold.
  if (!binary && (model?.task !== 'classification' || positive === null)) return null;

  const label = positive === null ? 'Threshold' : `Threshold for ${positive}`;
  // A model's default is not a threshold of 0.5: it gives a tie to its first class.
  const current = saved ?? (!model && positive !== null ? DEFAULT_THRESHOLD : null);
  if (!canEdit(dataset)) {
    return (
      <Box role="group" aria-label="Decision threshold" maw={190}>
        <Text size="sm" fw={500}>
          {label} <Help>{`${HELP} ${VIEWER_REASON}`}</Help>
        </Text>
        <Text size="sm" lh="36px">
          {current ?? NO_THRESHOLD}
        </Text>
      </Box>
    );
  }

  const threshold = draft === '' || draft === null ? null : Number(draft);
  const invalid = threshold !== null && !(threshold > 0 && threshold < 1);

  function save() {
    if (draft === null || invalid) return;
    const done = { onSettled: () => setDraft(null) };
    if (threshold === saved) setDraft(null);
    else if (model) changeModel.mutate({ threshold, positive }, done);
    else
      changeDataset.mutate(
        { setup: { ...dataset.setup, threshold }, based_on: dataset.setup },
        done,
      );
  }

  return (
    <NumberInput
      w={190}
      disabled={positive === null}
      label={
        <Text span inherit>
          {label} <Help>{HELP}</Help>
        </Text>
      }
      aria-label="Decision threshold"
      placeholder={positive === null ? 'Needs a positive class' : NO_THRESHOLD}
      value={draft ?? current ?? ''}
      step={0.05}
      hideControls
      allowedDecimalSeparators={['.', ',']}
      error={invalid && 'Between 0 and 1, such as 0.8'}
      onValueChange={({ value }, { source }) => source !== 'prop' && setDraft(value)}
      onBlur={save}
      onKeyDown={({ key }) => key === 'Enter' && save()}
    />
  );
}
