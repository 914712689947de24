import { Button, Checkbox, Group, Popover, Stack } from '@mantine/core';
import { IconLayoutColumns } from '@tabler/icons-react';

import { useSetParams } from '@/lib/url-state';

import { useAnalysis } from './analysis';
import { capitalized } from './measure';
import { optionalColumns, useShownColumns } from './pattern-columns';

export function ColumnChoice({ also }: { also: string[] }) {
  const { measure, others } = useAnalysis();
  const shown = useShownColumns();
  const setParams = useSetParams();
  const store = (name: string) => (list: string[]) => setParams({ [name]: JSON.stringify(list) });
  return (
    <Popover position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button size="xs" variant="default" leftSection={<IconLayoutColumns size={14} />}>
          Columns
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Group align="flex-start" gap="xl">
          <Checkbox.Group label="Show" value={shown} onChange={store('columns')}>
            <Stack gap={6} mt={6}>
              {optionalColumns(measure).map(({ name, title }) => (
                <Checkbox key={name} size="xs" value={name} label={title} />
              ))}
            </Stack>
          </Checkbox.Group>
          {others.length > 0 && (
            <Checkbox.Group label="Other metrics" value={also} onChange={store('also')}>
              <Stack gap={6} mt={6}>
                {others.map(({ name, title }) => (
                  <Checkbox key={name} size="xs" value={name} label={capitalized(title)} />
                ))}
              </Stack>
            </Checkbox.Group>
          )}
        </Group>
      </Popover.Dropdown>
    </Popover>
  );
}
