import { Stack, Text } from '@mantine/core';

import { CutsEditor } from '@/components/cuts-editor';
import { Histogram } from '@/components/histogram';
import type { Schema } from '@/lib/api';
import { plural } from '@/lib/format';
import { canEdit } from '@/lib/projects';
import { useWorkspace } from '@/lib/workspace';

import { GroupsEditor } from './groups-editor';
import { NO_ITEMS, useMoves } from './navigation';

/** How a column's values become items. `fitted` cuts are chosen by divergence. */
export function ColumnBins({ column, fitted }: { column: Schema<'Column'>; fitted: boolean }) {
  const { dataset } = useWorkspace();
  const { change } = useMoves();
  const forgetItems = () => change(NO_ITEMS);
  const editable = canEdit(dataset);
  const note =
    column.kind === 'number'
      ? `The Intervals tab shows its cuts${fitted ? ', which are chosen by divergence' : ''}.`
      : `${plural(column.distinct, 'distinct value')}.`;
  return (
    <Stack flex={1} miw={0} gap="xs">
      <Text fw={600} truncate>
        {column.name}
      </Text>
      {column.kind === 'number' && editable && !fitted ? (
        <CutsEditor key={column.name} dataset={dataset} column={column} onSaved={forgetItems} />
      ) : (
        <>
          <Histogram column={column} height={120} />
          {column.kind === 'category' && editable ? (
            <GroupsEditor key={column.name} column={column} onSaved={forgetItems} />
          ) : (
            <Text size="sm" c="dimmed">
              {note}
            </Text>
          )}
        </>
      )}
    </Stack>
  );
}
