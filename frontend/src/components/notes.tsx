import { Alert, Stack } from '@mantine/core';
import { IconInfoCircle } from '@tabler/icons-react';

export function Notes({ notes }: { notes: string[] }) {
  if (notes.length === 0) return null;
  return (
    <Alert role="note" color="gray" py="xs" icon={<IconInfoCircle size={18} />}>
      <Stack gap={2} mah={140} style={{ overflowY: 'auto', overflowWrap: 'anywhere' }}>
        {notes.map((note, index) => (
          <div key={index}>{note}</div>
        ))}
      </Stack>
    </Alert>
  );
}
