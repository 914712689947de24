import { Text, Textarea } from '@mantine/core';
import { useState } from 'react';

import { useSession } from '@/lib/session';

import { FormDialog } from './form-dialog';

interface Props {
  title: string;
  /** What the note is about. */
  finding: string;
  note?: string;
  onSubmit: (note: string) => Promise<unknown>;
  onClose: () => void;
}

export function NoteDialog({ finding, note = '', onSubmit, ...dialog }: Props) {
  const [draft, setDraft] = useState(note);
  const { accounts } = useSession();
  return (
    <FormDialog {...dialog} action="Save" onSubmit={() => onSubmit(draft.trim())}>
      <Text size="sm" style={{ whiteSpace: 'pre-line' }}>
        {finding}
      </Text>
      <Textarea
        label="Note"
        description={accounts && 'Every member of the project can read it.'}
        placeholder="Why it matters, or what to do next"
        data-autofocus
        rows={4}
        resize="vertical"
        maxLength={10_000}
        value={draft}
        onChange={(event) => setDraft(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
