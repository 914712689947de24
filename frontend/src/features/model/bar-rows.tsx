import { Drawer, Text } from '@mantine/core';
import { useNavigate } from 'react-router';

import { RowTable } from '@/components/row-table';
import type { Schema } from '@/lib/api';
import { datasetPath, useWorkspace } from '@/lib/workspace';

import type { ViewBar } from './views';

interface Props {
  model: Schema<'Model'>;
  bar: ViewBar;
  label: string | null;
  onClose: () => void;
}

/** The rows behind a bar, each of which opens in Why. */
export function BarRows({ model, bar, label, onClose }: Props) {
  const { dataset } = useWorkspace();
  const navigate = useNavigate();
  return (
    <Drawer
      opened
      position="right"
      size={760}
      title={<b>{bar.label}</b>}
      overlayProps={{ backgroundOpacity: 0.25 }}
      closeButtonProps={{ 'aria-label': 'Close' }}
      styles={{ body: { padding: 0 }, title: { overflowWrap: 'anywhere' } }}
      onClose={onClose}
    >
      <Text size="sm" c="dimmed" px="md">
        The rows behind this bar{label !== null && `, all predicted “${label}”`}. Pick one to see
        its own explanation.
      </Text>
      <RowTable
        dataset={dataset}
        query={{ model_id: model.id, only: bar.rows }}
        firstColumns={bar.attributes}
        height={560}
        onRowClick={({ position }) =>
          navigate(datasetPath(dataset.id, 'why', { model: model.id, row: position }))
        }
      />
    </Drawer>
  );
}
