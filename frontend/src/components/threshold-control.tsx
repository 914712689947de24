import { NumberInput, Text } from '@mantine/core';
import { useState } from 'react';

import type { Schema } from '@/lib/api';
import { useChangeDataset, useChangeModel } from '@/lib/queries';

import { Help } from './help';

const DEFAULT_THRESHOLD = 0.5;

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

  const threshold = draft === '' || draft === null ? null : Number(draft);
  const invalid = threshold !== null && !(threshold > 0 && threshold < 1);

  function save() {
    if (draft === null || invalid) return;
    const done = { onSettled: () => setDraft(null) };
    if (threshold === saved) setDraft(null);
    else if (model) changeModel.mutate({ threshold, positive }, done);
    else changeDataset.mutate({ setup: { ...dataset.setup, threshold } }, done);
  }

  return (
    <NumberInput
      w={190}
      disabled={positive === null}
      label={
        <Text span inherit>
          Threshold{positive !== null && ` for ${positive}`}{' '}
          <Help>
            A row is given the positive class once its probability reaches this value. Every table,
            chart and explanation follows it.
          </Help>
        </Text>
      }
      aria-label="Decision threshold"
      placeholder={positive === null ? 'Needs a positive class' : 'The likeliest class wins'}
      value={draft ?? saved ?? (binary && positive !== null ? DEFAULT_THRESHOLD : '')}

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
