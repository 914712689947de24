import { Alert, Box, Button, Group, Stack, Text, Title } from '@mantine/core';
import { IconArrowRight, IconEye } from '@tabler/icons-react';
import { Link, useNavigate } from 'react-router';

import { ColumnsPanel } from '@/components/columns-panel';
import { Notes } from '@/components/notes';
import { Panel } from '@/components/panel';
import { RecordMenu } from '@/components/record-menu';
import { RoleFields } from '@/components/role-fields';
import type { Schema } from '@/lib/api';
import { plural } from '@/lib/format';
import { canEdit } from '@/lib/projects';
import { useChangeDataset } from '@/lib/queries';
import { useTextParam } from '@/lib/url-state';
import { datasetPath, useWorkspace } from '@/lib/workspace';

import { BinsCell } from './bins-cell';
import { ModelsSection } from './models-section';
import { RowsPanel } from './rows-panel';
import { SetupFacts } from './setup-facts';

export function DatasetPage() {
  const { dataset, models } = useWorkspace();
  const { id, name, columns, setup } = dataset;
  const navigate = useNavigate();
  const [model] = useTextParam('model');
  const change = useChangeDataset(id);
  const shown = (change.isPending && change.variables.setup) || setup;
  function save(next: Schema<'Setup'>) {
    // Predictions mean nothing without a target, so they go when it does.
    const orphaned = next.target == null && next.prediction === shown.prediction;
    const edited = orphaned ? { ...next, prediction: null, threshold: null } : next;
    change.mutate({ setup: edited, based_on: shown });
  }

  const editable = canEdit(dataset);
  const hasModel = models.length > 0;
  const comparable = hasModel || (setup.prediction ?? setup.score) != null;
  const step = (tab: 'where' | 'why') => ({
    component: Link,
    to: datasetPath(id, tab, { model }),
    rightSection: <IconArrowRight size={16} />,
  });
  return (
    <Stack gap="lg">
      <Group justify="space-between" wrap="nowrap">
        <Box miw={0}>
          <Group gap="xs" wrap="nowrap">
            <Title order={1} lineClamp={1}>
              {name}
            </Title>
            <RecordMenu
              kind="dataset"
              {...{ id, name, editable }}
              onDeleted={() => void navigate('/')}
            />
          </Group>
          <Text size="sm" c="dimmed">
            {plural(dataset.rows, 'row')} · {plural(dataset.width, 'column')}
          </Text>
        </Box>
        <Group gap="xs" flex="none">
          {hasModel && (
            <Button {...step('why')} variant="default">
              Explain a prediction
            </Button>
          )}
          {comparable && <Button {...step('where')}>Find subgroups</Button>}
        </Group>
      </Group>
      {!editable && (
        <Alert
          role="note"
          variant="default"
          bd="1px solid var(--app-line)"
          icon={<IconEye />}
          py="sm"
        >
          You are a viewer in this project: you can explore, explain, export and save findings. To
          change the setup, cuts, thresholds or models, ask an owner to make you an editor.
        </Alert>
      )}
      <Panel title="What to study">
        {editable ? (
          <RoleFields
            columns={columns}
            setup={shown}
            settled={dataset}
            targetLock={hasModel && setup.target != null ? 'What the models predict' : undefined}
            onChange={save}
          />
        ) : (
          <SetupFacts dataset={dataset} />
        )}
      </Panel>
      <ModelsSection />
      <ColumnsPanel
        columns={columns}
        setup={shown}
        onChange={editable ? save : undefined}
        renderBins={(column) => <BinsCell column={column} />}
      />
      <RowsPanel />
      <Notes notes={dataset.notes} />
    </Stack>
  );
}
