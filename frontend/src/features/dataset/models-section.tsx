import { Button, Group, Paper, Stack, Title } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconPlayerPlay, IconUpload } from '@tabler/icons-react';

import { Empty } from '@/components/empty';
import { canEdit } from '@/lib/projects';
import { useNumberParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { AttachDialog } from './attach-dialog';
import { ColumnCard, ModelCard } from './predictor-cards';
import { RunningJobs } from './running-jobs';
import { TrainDialog } from './train-dialog';

export function ModelsSection() {
  const { dataset, models } = useWorkspace();
  const { target, prediction } = dataset.setup;
  const [uploadId, setUploadId] = useNumberParam('attach');
  const [choosing, choice] = useDisclosure();
  const [training, train] = useDisclosure();
  const editable = canEdit(dataset);
  const attaching = editable && (choosing || uploadId !== null);
  const empty = models.length === 0 && prediction == null;

  const size = empty ? 'sm' : 'xs';
  const actions = editable && (
    <Group gap="xs">
      <Button
        size={size}
        variant={empty ? 'filled' : 'default'}
        leftSection={<IconUpload size={15} />}
        onClick={choice.open}
      >
        Upload a model
      </Button>
      <Button
        size={size}
        variant="default"
        leftSection={<IconPlayerPlay size={15} />}
        disabled={target == null}
        onClick={train.open}
      >
        Train a model
      </Button>
    </Group>
  );

  return (
    <Stack component="section" aria-labelledby="models" gap="sm">
      <Group justify="space-between">
        <Title id="models" order={2}>
          Models
        </Title>
        {!empty && actions}
      </Group>
      {editable && !attaching && !training && <RunningJobs datasetId={dataset.id} />}
      {empty && (
        <Paper withBorder>
          <Empty
            title="No model yet"
            hint={
              !editable
                ? 'An editor of this project can upload or train one.'
                : target == null
                  ? 'Choose the target above, then upload your model or train one here.'
                  : 'Upload your model or train one here. For subgroups, a prediction column will do.'
            }
          >
            {actions}
          </Empty>
        </Paper>
      )}
      {models.toReversed().map((model) => (
        <ModelCard key={model.id} model={model} />
      ))}
      {prediction != null && <ColumnCard column={prediction} />}
      {training && <TrainDialog onClose={train.close} />}
      {attaching && (
        <AttachDialog
          uploadId={uploadId}
          onUpload={setUploadId}
          onClose={() => {
            choice.close();
            setUploadId(null);
          }}
        />
      )}
    </Stack>
  );
}
