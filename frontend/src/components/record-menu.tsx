import { ActionIcon, Button, Group, Menu, TextInput } from '@mantine/core';
import { IconDots, IconPencil, IconTrash } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';

import { useChangeDataset, useChangeModel } from '@/lib/queries';

import { DeleteDialog, type Deletable } from './delete-dialog';
import { Dialog } from './dialog';

/** Rename or delete a dataset or a model. Children are more menu items. */
export function RecordMenu({ children, ...record }: Deletable & { children?: ReactNode }) {
  const [dialog, setDialog] = useState<'rename' | 'delete' | null>(null);
  const close = () => setDialog(null);
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label={`Actions for ${record.name}`}>
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<IconPencil size={16} />} onClick={() => setDialog('rename')}>
            Rename
          </Menu.Item>
          {children}
          <Menu.Item
            color="red"
            leftSection={<IconTrash size={16} />}
            onClick={() => setDialog('delete')}
          >
            Delete
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {dialog === 'rename' && <RenameDialog {...record} onClose={close} />}
      {dialog === 'delete' && <DeleteDialog {...record} onClose={close} />}
    </>
  );
}

function RenameDialog({ kind, id, name, onClose }: Deletable & { onClose: () => void }) {
  const [draft, setDraft] = useState(name);
  const change = { dataset: useChangeDataset(id), model: useChangeModel(id) }[kind];
  return (
    <Dialog onClose={onClose} title={`Rename this ${kind}`}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          change.mutate({ name: draft }, { onSuccess: onClose });
        }}
      >
        <TextInput
          label="Name"
          data-autofocus
          maxLength={200}
          value={draft}
          onFocus={(event) => event.currentTarget.select()}
          onChange={(event) => setDraft(event.currentTarget.value)}
        />
        <Group justify="flex-end" gap="xs" mt="md">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" disabled={!draft.trim()} loading={change.isPending}>
            Rename
          </Button>
        </Group>
      </form>
    </Dialog>
  );
}
