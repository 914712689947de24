import { Box, Stack, Text, Title } from '@mantine/core';

import { Empty } from '@/components/empty';
import { Loading } from '@/components/loading';
import { Paged } from '@/components/paged';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import { useFindings } from '@/lib/findings';
import { useWorkspace } from '@/lib/workspace';

import { FindingCard } from './finding-card';

export function SavedPage() {
  const findings = useFindings(useWorkspace().dataset.id);
  if (findings.error) return <Problem error={findings.error} onRetry={findings.refetch} />;
  if (!findings.data) return <Loading />;
  return (
    <Stack maw={880} mx="auto">
      <Box>
        <Title order={1}>Saved findings</Title>
        <Text size="sm" c="dimmed">
          Each keeps its numbers as they were when it was saved. Opening one shows today’s.
        </Text>
      </Box>
      {findings.data.length === 0 && (
        <Panel>
          <Empty
            title="Nothing is saved yet"
            hint="Press Save on a subgroup in Where, or on an explanation in Why, to keep it here with a note."
          />
        </Panel>
      )}
      <Paged items={findings.data} size={20}>
        {(page) => page.map((finding) => <FindingCard key={finding.id} finding={finding} />)}
      </Paged>
    </Stack>
  );
}
