import { TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';

import { FormDialog } from './form-dialog';

interface Props {
  title: string;
  action: string;
  name?: string;
  description?: string;
  onSubmit: (name: string) => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}

export function NameDialog({ name = '', description, onSubmit, children, ...dialog }: Props) {
  const [draft, setDraft] = useState(name);
  return (
    <FormDialog {...dialog} incomplete={!draft.trim()} onSubmit={() => onSubmit(draft)}>
      <TextInput
        label="Name"
        description={description}
        data-autofocus
        maxLength={200}
        value={draft}
        onFocus={(event) => event.currentTarget.select()}
        onChange={(event) => setDraft(event.currentTarget.value)}
      />
      {children}
    </FormDialog>
  );
}
