import { Paper, Stack, Text, ThemeIcon } from '@mantine/core';
import { Dropzone } from '@mantine/dropzone';
import { IconUpload } from '@tabler/icons-react';
import type { ReactNode } from 'react';

import type { Uploader } from '@/lib/uploads';

import { Problem } from './problem';
import { ProgressLine } from './progress-line';

const HEIGHT = 200;

interface Props {
  title: string;
  hint: ReactNode;
  uploader: Uploader;
  onDrop: (files: File[]) => void;
}

export function FileDrop({ title, hint, uploader, onDrop }: Props) {
  if (uploader.progress) {
    const { name, share } = uploader.progress;
    return (
      <Paper withBorder h={HEIGHT} px="xl" style={{ alignContent: 'center' }}>
        <ProgressLine label={`Uploading ${name}`} share={share} onCancel={uploader.cancel} />
      </Paper>
    );
  }
  return (
    <Stack gap="xs">
      <Dropzone
        role="button"
        p={0}
        onDrop={onDrop}
        inputProps={{ 'aria-label': 'Choose files' }}
        className="mantine-focus-auto"
      >
        <Stack mih={HEIGHT} p="md" align="center" justify="center" ta="center" gap={4}>
          <ThemeIcon size={44} radius="xl" variant="light" mb={6}>
            <IconUpload size={22} />
          </ThemeIcon>
          <Text fw={600}>{title}</Text>
          <Text size="sm" c="dimmed" maw={560}>
            {hint}
          </Text>
        </Stack>
      </Dropzone>
      {uploader.error && <Problem error={uploader.error} />}
    </Stack>
  );
}
