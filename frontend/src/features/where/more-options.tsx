import { Button, Popover, Select, Stack } from '@mantine/core';
import { IconAdjustmentsHorizontal } from '@tabler/icons-react';

import { useWorkspace } from '@/lib/workspace';

import { useMoves } from './navigation';
import { atLeastOne, NumberField } from './number-field';
import { ALGORITHMS, type SearchOptions } from './search-options';

export function MoreOptions({ options }: { options: SearchOptions }) {
  const { dataset, model } = useWorkspace();
  const { change } = useMoves();
  const inside = { comboboxProps: { withinPortal: false }, allowDeselect: false };
  return (
    // It closes on release, so that a field in it first loses focus and keeps what was typed.
    <Popover
      clickOutsideEvents={['mouseup', 'touchend']}
      position="bottom-end"
      width={300}
      shadow="md"
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <Button variant="default" leftSection={<IconAdjustmentsHorizontal size={16} />}>
          More
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <NumberField
            label="Maximum length"
            placeholder="Any number of items"
            whole
            value={options.max_length}
            check={atLeastOne}
            onCommit={(length) => change({ length })}
          />
          {model && options.score === null && model.explain_rows < dataset.rows && (
            <Select
              {...inside}
              label="Rows"
              description="A model looks better than it is on the rows that it was trained on."
              data={[
                { value: 'explain', label: 'Held-out rows' },
                { value: 'all', label: 'All rows' },
              ]}
              value={options.subset}
              onChange={(rows) => change({ rows: rows === 'all' ? rows : null })}
            />
          )}
          <Select
            {...inside}
            label="Algorithm"
            description="All three find the same subgroups."
            data={ALGORITHMS}
            value={options.algorithm}
            onChange={(algorithm) => change({ algorithm })}
          />
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
