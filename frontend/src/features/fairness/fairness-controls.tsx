import { Group, MultiSelect, Select } from '@mantine/core';

import { ThresholdControl } from '@/components/threshold-control';
import { canEdit } from '@/lib/projects';
import { useChangeDataset } from '@/lib/queries';
import { useSetParams } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import type { Choices } from './queries';

export function FairnessControls({ choices }: { choices: Choices }) {
  const { dataset, model } = useWorkspace();
  const { setup } = dataset;
  const change = useChangeDataset(dataset.id);
  const setParams = useSetParams();
  const go = (changes: Record<string, string | null>) => setParams(changes, { push: true });
  const outcome = [setup.target, setup.prediction];

  /** The URL shows the choice at once. Those who may edit also mark it for the team and reports. */
  function mark(sensitive: string[]) {
    go({ sensitive: JSON.stringify(sensitive), by: null });
    if (canEdit(dataset)) change.mutate({ setup: { ...setup, sensitive }, based_on: setup });
  }

  return (
    <Group align="flex-end" gap="sm">
      <MultiSelect
        label="Sensitive attributes"
        placeholder={choices.sensitive.length === 0 ? 'Choose columns' : undefined}
        miw={320}
        maw={640}
        searchable
        hidePickedOptions
        limit={200}
        data={dataset.columns.map(({ name }) => name).filter((name) => !outcome.includes(name))}
        value={choices.sensitive}
        onChange={mark}
      />
      <Select
        w={150}
        label="Positive class"
        placeholder="Choose"
        data={dataset.classes}
        value={choices.positive}
        allowDeselect={false}
        onChange={(positive) => go({ positive })}
      />
      <ThresholdControl dataset={dataset} model={model} />
      {model && model.explain_rows < dataset.rows && (
        <Select
          w={150}
          label="Rows"
          data={[
            { value: 'explain', label: 'Held-out rows' },
            { value: 'all', label: 'All rows' },
          ]}
          value={choices.subset}
          allowDeselect={false}
          onChange={(rows) => go({ rows: rows === 'all' ? rows : null })}
        />
      )}
    </Group>
  );
}
