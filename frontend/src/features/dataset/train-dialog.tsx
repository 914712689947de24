import { Button, Group, MultiSelect, NativeSelect, NumberInput, Stack } from '@mantine/core';
import { useState } from 'react';

import { Dialog } from '@/components/dialog';
import { JobProgress } from '@/components/job-progress';
import { api, unwrap } from '@/lib/api';
import { useJobAction } from '@/lib/jobs';
import { inDataset, useAbout } from '@/lib/queries';
import { attributesOf } from '@/lib/roles';
import { useTextParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { freeName } from './free-name';

export function TrainDialog({ onClose }: { onClose: () => void }) {
  const { dataset, models } = useWorkspace();
  const learners = useAbout().data?.learners ?? [];
  const attributes = attributesOf(dataset);
  const [, chooseModel] = useTextParam('model');
  const [learner, setLearner] = useState(learners[0]?.name);
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const [percent, setPercent] = useState<string | number>(25);
  const [seed, setSeed] = useState<string | number>(0);

  const body = {
    learner,
    name: freeName(learners.find(({ name }) => name === learner)?.title ?? 'Model', models),
    features: attributes.filter((name) => !leftOut.includes(name)),
    explain_share: Number(percent) / 100,
    seed: Number(seed),
  };
  const job = useJobAction(
    () =>
      unwrap(api.POST('/api/datasets/{dataset_id}/trainings', { ...inDataset(dataset.id), body })),
    ({ model_id }) => {
      chooseModel(String(model_id));
      onClose();
    },
  );

  const whole = { allowDecimal: false, allowNegative: false };
  return (
    <Dialog onClose={onClose} title={`Train a model to predict ${dataset.setup.target}`}>
      <Stack gap="sm">
        <NativeSelect
          label="Kind of model"
          data-autofocus
          data={learners.map(({ name, title }) => ({ value: name, label: title }))}
          value={learner}
          onChange={({ target }) => setLearner(target.value)}
        />
        <MultiSelect
          label="Attributes to leave out"
          description="The model will not see them, but they still describe subgroups"
          placeholder={leftOut.length ? undefined : 'None'}
          searchable
          limit={200}
          data={attributes}
          value={leftOut}
          error={body.features.length === 0 && 'A model needs at least one attribute'}
          onChange={setLeftOut}
        />
        <Group grow align="flex-start">
          <NumberInput
            {...whole}
            label="Rows held out"
            description="For scores and explanations"
            suffix="%"
            min={1}
            max={99}
            value={percent}
            onChange={setPercent}
          />
          <NumberInput
            {...whole}
            label="Seed"
            description="Fixes the random split"
            max={2 ** 31 - 1}
            value={seed}
            onChange={setSeed}
          />
        </Group>
        <JobProgress state={job} label="Training" />
        <Group justify="flex-end" gap="xs" mt="xs">
          <Button variant="default" onClick={onClose}>
            Close
          </Button>
          <Button
            disabled={body.features.length === 0 || !body.explain_share}
            loading={job.running || Boolean(job.result)}
            onClick={() => job.start()}
          >
            Train
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
