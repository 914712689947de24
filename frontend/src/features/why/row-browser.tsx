import { Button, Checkbox, Group, SegmentedControl, Text } from '@mantine/core';
import { useViewportSize } from '@mantine/hooks';

import { Help } from '@/components/help';
import { PatternChips } from '@/components/pattern-chips';
import { RowTable } from '@/components/row-table';
import type { Schema } from '@/lib/api';
import { useSetParams } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { NO_FILTERS } from './selection';

const ROOM_ABOVE_ROWS = 226;

interface Props {
  model: Schema<'Model'>;
  filters: Schema<'RowQuery'>;
  selected: number | null;
  wide: boolean;
}

export function RowBrowser({ model, filters, selected, wide }: Props) {
  const { dataset } = useWorkspace();
  const setParams = useSetParams();
  const viewport = useViewportSize();
  const { actual, predicted, pattern, mistakes, subset } = filters;
  const narrowed = actual != null || predicted != null || pattern !== undefined;
  const cell = {
    ...(actual != null && { 'True class': actual }),
    ...(predicted != null && { Predicted: predicted }),
  };
  // Other filters bring their own first row.
  const filter = (changes: Record<string, string | null>) =>
    setParams({ ...changes, row: null, edits: null }, { push: true });

  return (
    <>
      <Group px="md" pt="xs" gap="xs">
        {model.training && (
          <Group gap={6} mr="auto">
            <SegmentedControl
              size="xs"
              aria-label="Which rows"
              data={[
                { value: 'explain', label: 'Held out' },
                { value: 'all', label: 'All rows' },
              ]}
              value={subset}
              onChange={(value) => filter({ subset: value === 'all' ? value : null })}
            />
            <Help>
              Held-out rows were kept from the model in training, so they show how it treats new
              cases.
            </Help>
          </Group>
        )}
        {model.task === 'classification' && dataset.setup.target != null && (
          <Checkbox
            size="xs"
            label="Mistakes only"
            checked={mistakes}
            onChange={() => filter({ mistakes: mistakes ? null : '1' })}
          />
        )}
      </Group>
      {narrowed && (
        <Group px="md" pt="xs" gap={6} role="group" aria-label="Filters">
          <Text size="xs" c="dimmed">
            Only
          </Text>
          {pattern && <PatternChips pattern={pattern} />}
          {Object.keys(cell).length > 0 && <PatternChips pattern={cell} />}
          <Button size="compact-xs" variant="subtle" onClick={() => filter(NO_FILTERS)}>
            Clear
          </Button>
        </Group>
      )}
      <RowTable
        dataset={dataset}
        query={filters}
        selected={selected}
        height={wide ? 300 : Math.max(300, viewport.height - ROOM_ABOVE_ROWS - (narrowed ? 56 : 0))}
        onRowClick={({ position }) => setParams({ row: position, edits: null }, { push: true })}
      />
    </>
  );
}
