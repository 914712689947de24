import { Button, Modal, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconPencil } from '@tabler/icons-react';

import { CutsEditor } from '@/components/cuts-editor';
import type { Schema } from '@/lib/api';
import { currentCuts } from '@/lib/cuts';
import { canEdit } from '@/lib/projects';
import { roleOf } from '@/lib/roles';
import { useWorkspace } from '@/lib/workspace';

export function BinsCell({ column }: { column: Schema<'Column'> }) {
  const { dataset } = useWorkspace();
  const [opened, { open, close }] = useDisclosure();
  if (column.kind !== 'number' || roleOf(dataset.setup, column) !== 'attribute') return null;
  const bins = currentCuts(dataset.setup, column)?.join(', ') || 'None';
  if (!canEdit(dataset)) {
    return (
      <Text size="sm" truncate title={bins}>
        {bins}
      </Text>
    );
  }
  return (
    <>
      <Button
        variant="subtle"
        size="compact-sm"
        fw={400}
        maw="100%"
        ml={-8}
        title={bins}
        aria-label={`Edit the cuts of ${column.name}: ${bins}`}
        leftSection={<IconPencil size={14} />}
        onClick={open}
      >
        <Text span inherit truncate>
          {bins}
        </Text>
      </Button>
      <Modal opened={opened} onClose={close} size="lg" title={`Cuts of ${column.name}`}>
        <CutsEditor dataset={dataset} column={column} onSaved={close} />
      </Modal>
    </>
  );
}
