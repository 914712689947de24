import { Select } from '@mantine/core';

import { Empty } from '@/components/empty';
import { Panel } from '@/components/panel';
import { useWorkspace } from '@/lib/workspace';

import type { Measure } from './measure';
import { useMoves } from './navigation';
import { FieldLabel } from './number-field';
import type { SearchOptions } from './search-options';

/** The classes of what is compared: none for a score or a regressor. */
export function useClasses({ score }: SearchOptions): string[] {
  const { dataset, model } = useWorkspace();
  if (score !== null || (model?.task ?? dataset.task) !== 'classification') return [];
  return dataset.classes.length > 0 ? dataset.classes : (model?.classes ?? []);
}

interface Props {
  classes: string[];
  value: string | null;
  label?: string;
}

export function PositiveSelect({ classes, value, label = 'Positive class' }: Props) {
  const { change } = useMoves();
  const help = 'Rates such as false positives count this class against all the others.';
  return (
    <Select
      w={130}
      ta="left"
      label={<FieldLabel label={label} help={help} />}
      aria-label={label}
      placeholder="Choose"
      searchable={classes.length > 10}
      data={classes}
      value={value}
      allowDeselect={false}
      onChange={(positive) => change({ positive })}
    />
  );
}

export function PositivePrompt({ measure, classes }: { measure: Measure; classes: string[] }) {
  return (
    <Panel>
      <Empty
        title="Which class counts as positive?"
        hint={`The ${measure.title} sets one class against the others. Error rate and accuracy need no choice.`}
      >
        <PositiveSelect classes={classes} value={null} label="Class" />
      </Empty>
    </Panel>
  );
}
