import { IconPencil, IconTrash } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';

import { useChangeDataset, useChangeModel } from '@/lib/queries';

import { Action, ActionMenu } from './action-menu';
import { DeleteDialog, type Deletable } from './delete-dialog';
import { NameDialog } from './name-dialog';

interface Props extends Deletable {
  editable: boolean;
  /** More menu items, which viewers get too. */
  children?: ReactNode;
}

/** Rename or delete a dataset or a model. */
export function RecordMenu({ editable, children, ...record }: Props) {
  const { kind, id, name } = record;
  const [dialog, setDialog] = useState<'rename' | 'delete' | null>(null);
  const change = { dataset: useChangeDataset(id), model: useChangeModel(id) }[kind];
  const close = () => setDialog(null);
  if (!editable) return children && <ActionMenu name={name}>{children}</ActionMenu>;
  return (
    <>
      <ActionMenu name={name}>
        <Action Icon={IconPencil} onClick={() => setDialog('rename')}>
          Rename
        </Action>
        {children}
        <Action Icon={IconTrash} destructive onClick={() => setDialog('delete')}>
          Delete
        </Action>
      </ActionMenu>
      {dialog === 'rename' && (
        <NameDialog
          title={`Rename this ${kind}`}
          action="Rename"
          name={name}
          onSubmit={(name) => change.mutateAsync({ name })}
          onClose={close}
        />
      )}
      {dialog === 'delete' && <DeleteDialog {...record} onClose={close} />}
    </>
  );
}
