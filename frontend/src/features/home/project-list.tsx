import { Box, Button, Group, Stack, Text, Title } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState } from 'react';

import { NameDialog } from '@/components/name-dialog';
import { Problem } from '@/components/problem';
import { api, unwrap, type Schema } from '@/lib/api';
import { useProjects } from '@/lib/projects';

import { ProjectPanel } from './project-panel';

export function ProjectList({ datasets }: { datasets: Schema<'DatasetCard'>[] }) {
  const projects = useProjects();
  const [creating, setCreating] = useState(false);
  async function create(name: string) {
    await unwrap(api.POST('/api/projects', { body: { name } }));
    await projects.refetch();
  }
  return (
    <Stack component="section" aria-labelledby="projects" gap="sm">
      <Group justify="space-between" align="flex-end">
        <Box>
          <Title id="projects" order={2}>
            Projects
          </Title>
          <Text size="sm" c="dimmed">
            {projects.data?.length === 0
              ? 'You have none yet. Your first table starts a private one.'
              : 'Only a project’s members see its datasets, models and findings.'}
          </Text>
        </Box>
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPlus size={15} />}
          onClick={() => setCreating(true)}
        >
          New project
        </Button>
      </Group>
      {projects.error && <Problem error={projects.error} onRetry={projects.refetch} />}
      {projects.data?.toReversed().map((project) => (
        <ProjectPanel
          key={project.id}
          project={project}
          datasets={datasets.filter(({ project_id }) => project_id === project.id)}
        />
      ))}
      {creating && (
        <NameDialog
          title="New project"
          action="Create"
          description="It is private until you add members."
          onSubmit={create}
          onClose={() => setCreating(false)}
        />
      )}
    </Stack>
  );
}
