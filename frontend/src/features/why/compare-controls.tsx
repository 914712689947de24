import { Button, Menu } from '@mantine/core';
import { IconChevronDown, IconColumns2 } from '@tabler/icons-react';

import type { Schema } from '@/lib/api';
import { useWorkspace } from '@/lib/workspace';

import { ClassSelect } from './class-select';
import { useComparisons, type Comparison } from './selection';
import { comparableModels, type Side } from './sides';

interface Props {
  model: Schema<'Model'>;
  sides: Side[];
  chosen: string | null;
  predicted: string | null;
  actual: string | null;
}

/** Which class is explained, and what stands beside it. */
export function CompareControls({ model, sides, chosen, predicted, actual }: Props) {
  const { models } = useWorkspace();
  const [, setComparisons] = useComparisons();
  const shown = sides.flatMap(({ comparison }) => comparison ?? []);
  const add = (comparison: Comparison) => setComparisons([...shown, comparison]);
  const labels = model.classes.filter(
    (label) =>
      label !== (chosen ?? predicted) && !shown.some((c) => 'class' in c && c.class === label),
  );
  const others = comparableModels(model, models).filter(
    ({ id }) => !sides.some((side) => side.model.id === id),
  );

  return (
    <>
      {actual !== null && predicted !== null && labels.includes(actual) && (
        <Button size="xs" variant="light" onClick={() => add({ class: actual })}>
          Compare with true class
        </Button>
      )}
      <ClassSelect model={model} />
      <Menu position="bottom-end">
        <Menu.Target>
          <Button
            size="xs"
            variant="default"
            leftSection={<IconColumns2 size={14} />}
            rightSection={<IconChevronDown size={14} />}
          >
            Compare
          </Button>
        </Menu.Target>
        <Menu.Dropdown mah={420} maw={320} style={{ overflowY: 'auto' }}>
          <Menu.Label>With another model</Menu.Label>
          {others.map(({ id, name }) => (
            <Menu.Item key={id} onClick={() => add({ model: id })}>
              {name}
            </Menu.Item>
          ))}
          {others.length === 0 && <Menu.Item disabled>Add one on the Data tab</Menu.Item>}
          {labels.length > 0 && <Menu.Label>With another class</Menu.Label>}
          {labels.map((label) => (
            <Menu.Item key={label} onClick={() => add({ class: label })}>
              {label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
