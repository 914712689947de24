import { Anchor, Button, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { Link, useNavigate } from 'react-router';

import { ConfusionMatrix } from '@/components/confusion-matrix';
import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import { Scores } from '@/components/scores';
import { ThresholdControl } from '@/components/threshold-control';
import { api, download, type Schema } from '@/lib/api';
import { plural } from '@/lib/format';
import { inModel, useAction, useEvaluation } from '@/lib/queries';
import { datasetPath, useWorkspace } from '@/lib/workspace';

export function ScorePanel({ model }: { model: Schema<'Model'> }) {
  const { dataset } = useWorkspace();
  const navigate = useNavigate();
  const { data, error, isFetching, refetch } = useEvaluation(dataset.id, model.id);
  const save = useAction(() =>
    download(api.GET('/api/models/{model_id}/file', { ...inModel(model.id), parseAs: 'blob' })),
  );
  const why = (filters: Record<string, string>) =>
    datasetPath(dataset.id, 'why', { model: model.id, ...filters });

  function results() {
    if (dataset.setup.target == null) {
      return (
        <Text size="sm">
          Scores need the true values.{' '}
          <Anchor component={Link} to={datasetPath(dataset.id)} inherit>
            Choose a target column.
          </Anchor>
        </Text>
      );
    }
    if (error) return <Problem error={error} onRetry={refetch} />;
    if (!data || isFetching) return <Loading label="Scoring" />;
    return (
      <>
        <Scores scores={data.scores} />
        {data.confusion && (
          <ConfusionMatrix
            confusion={data.confusion}
            onSelect={(actual, predicted) => navigate(why({ actual, predicted }))}
          />
        )}
        <Text size="xs" c="dimmed">
          Measured on {plural(data.rows, model.training ? 'held-out row' : 'row')}.{' '}
          {data.confusion && (
            <>
              Click a cell to see its rows, or{' '}
              <Anchor component={Link} to={why({ mistakes: '1' })} inherit>
                go through the mistakes
              </Anchor>
              .
            </>
          )}
        </Text>
      </>
    );
  }

  return (
    <Panel
      title={model.name}
      description={model.description}
      actions={
        <Button
          size="xs"
          variant="default"
          leftSection={<IconDownload size={14} />}
          loading={save.isPending}
          onClick={() => save.mutate()}
        >
          Download
        </Button>
      }
    >
      <Stack>
        {results()}
        <ThresholdControl dataset={dataset} model={model} />
      </Stack>
    </Panel>
  );
}
