import { Stack, Text, Title } from '@mantine/core';

import { DatasetList } from './dataset-list';
import { SampleCards } from './sample-cards';
import { StartDrop } from './start-drop';

export function HomePage() {
  return (
    <Stack maw={1040} mx="auto" py="lg" gap="xl">
      <Stack ta="center" gap={6}>
        <Title order={1} fz={32} lts="-0.02em">
          See why a model decides, and where it fails
        </Title>
        <Text c="dimmed">
          Explain any single prediction, and find the groups of rows that are treated differently.
        </Text>
      </Stack>
      <StartDrop />
      <DatasetList />
      <SampleCards />
    </Stack>
  );
}
