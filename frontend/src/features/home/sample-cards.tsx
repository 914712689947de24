import { Badge, Group, Paper, SimpleGrid, Stack, Text, Title } from '@mantine/core';

import { useNavigate } from 'react-router';

import { JobProgress } from '@/components/job-progress';
import { Loading } from '@/components/loading';
import { Problem } from '@/components/problem';
import { api, unwrap, type Schema } from '@/lib/api';
import { plural } from '@/lib/format';
import { useJobAction } from '@/lib/jobs';
import { useDestination } from '@/lib/projects';
import { useSamples } from '@/lib/queries';
import { datasetPath } from '@/lib/workspace';

function SampleCard({ sample }: { sample: Schema<'Sample'> }) {
  const { name, opens } = sample;
  const navigate = useNavigate();
  const query = { project_id: useDestination().chosen?.id };
  const job = useJobAction(
    () => unwrap(api.POST('/api/samples/{name}', { params: { path: { name }, query } })),
    ({ dataset_id, model_id }) => {
      const view = opens === 'where' ? { metric: sample.metric, support: sample.min_support } : {};
      void navigate(datasetPath(dataset_id as number, opens, { model: model_id, ...view }));
    },
  );
  const heading = (
    <Group component="span" justify="space-between" wrap="nowrap" gap="xs">
      <Text span size="sm" fw={600}>
        {sample.title}
      </Text>
      <Badge component="span" color={opens === 'where' ? 'indigo' : 'teal'} flex="none">
        {opens === 'where' ? 'Where' : 'Why'}
      </Badge>
    </Group>
  );

  if (job.running || job.error) {
    return (
      <Paper withBorder p="md">
        <Stack gap="xs">
          {heading}
          <JobProgress state={job} label="Opening" />
        </Stack>
      </Paper>
    );
  }
  return (
    <Paper
      withBorder
      component="button"
      type="button"
      p="md"
      className="app-card-link mantine-focus-auto"
      onClick={() => job.start()}
    >
      <Stack component="span" gap={6} h="100%">
        {heading}
        <Text span size="sm" flex={1}>
          {sample.description}
        </Text>
        <Text span size="xs" c="dimmed">
          {plural(sample.rows, 'row')} · {sample.source}
        </Text>
      </Stack>
    </Paper>
  );
}

export function SampleCards() {
  const samples = useSamples();
  const { chosen } = useDestination();
  return (
    <section aria-labelledby="samples">
      <Title id="samples" order={2}>
        Try a sample
      </Title>
      <Text size="sm" c="dimmed" mb="sm">
        Each opens a finished analysis{chosen && `, in ${chosen.name}`}.
      </Text>
      {samples.isPending && <Loading label="Loading samples" />}
      {samples.error && <Problem error={samples.error} onRetry={samples.refetch} />}
      <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }}>
        {samples.data?.map((sample) => (
          <SampleCard key={sample.name} sample={sample} />
        ))}
      </SimpleGrid>
    </section>
  );
}
