import { Button, Group, Menu, Select, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';

import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import { RecordMenu } from '@/components/record-menu';
import { ThresholdControl } from '@/components/threshold-control';
import { apiUrl, type Schema } from '@/lib/api';
import { plural } from '@/lib/format';
import { canEdit } from '@/lib/projects';
import { useChangeModel, useDatasets, useEvaluation } from '@/lib/queries';
import { useSetParams, useTextParam } from '@/lib/url-state';
import { datasetPath, PREDICTION_COLUMN, useWorkspace, type Tab } from '@/lib/workspace';

import { EvaluationView } from './evaluation-view';
import { ROWS_ANCHOR } from './rows-panel';

type Model = Schema<'Model'>;

export function ModelCard({ model }: { model: Model }) {
  const { dataset } = useWorkspace();
  const navigate = useNavigate();
  const [chosen, choose] = useTextParam('model');
  const showRows = (actual: string, predicted: string) =>
    void navigate(datasetPath(dataset.id, 'why', { model: model.id, actual, predicted }));
  const actions = (
    <>
      <ViewLink tab="where" model={model.id} label="Where" />
      <ViewLink tab="why" model={model.id} label="Why" />
      <RecordMenu
        kind="model"
        editable={canEdit(dataset)}
        id={model.id}
        name={model.name}
        onDeleted={() => chosen === String(model.id) && choose(null)}
      >
        <Menu.Item
          component="a"
          href={apiUrl(`/api/models/${model.id}/file`)}
          download
          leftSection={<IconDownload size={16} />}
        >
          Download
        </Menu.Item>
      </RecordMenu>
    </>
  );
  const description = `${model.description} · ${plural(model.features.length, 'input')}`;
  return (
    <Panel title={model.name} description={description} actions={actions}>
      <Performance model={model} onSelect={showRows}>
        <ThresholdControl dataset={dataset} model={model} />
        <BackgroundSelect model={model} />
      </Performance>
    </Panel>
  );
}

export function ColumnCard({ column }: { column: string }) {
  const { dataset } = useWorkspace();
  const setParams = useSetParams();
  function showRows(actual: string, predicted: string) {
    setParams({ actual, predicted });
    document.getElementById(ROWS_ANCHOR)?.scrollIntoView();
  }
  return (
    <Panel
      title={`Column: ${column}`}
      description="Predictions stored in the table. Explaining one takes the model itself."
      actions={<ViewLink tab="where" model={PREDICTION_COLUMN} label="Where" />}
    >
      <Performance onSelect={showRows}>
        <ThresholdControl dataset={dataset} />
      </Performance>
    </Panel>
  );
}

function ViewLink({ tab, model, label }: { tab: Tab; model: string | number; label: string }) {
  const to = datasetPath(useWorkspace().dataset.id, tab, { model });
  return (
    <Button component={Link} to={to} size="xs" variant="light">
      {label}
    </Button>
  );
}

interface PerformanceProps {
  model?: Model;
  onSelect: (actual: string, predicted: string) => void;
  /** The settings shown beside the scores. */
  children: ReactNode;
}

function Performance({ model, onSelect, children }: PerformanceProps) {
  const { dataset } = useWorkspace();
  const scored = dataset.setup.target != null;
  const evaluation = useEvaluation(dataset.id, model?.id, scored);
  const settings = (
    <Stack gap="xs" w={240} ml="auto">
      {children}
    </Stack>
  );
  if (evaluation.isLoading) return <Loading label="Scoring" />;
  if (!evaluation.data || evaluation.error) {
    return (
      <Group align="flex-start" wrap="nowrap">
        {evaluation.error ? (
          <Problem error={evaluation.error} onRetry={evaluation.refetch} />
        ) : (
          <Text size="sm">Scoring this model needs a target.</Text>
        )}
        {settings}
      </Group>
    );
  }
  const rows = plural(evaluation.data.rows, model?.training ? 'held-out row' : 'row');
  return (
    <EvaluationView evaluation={evaluation.data} caption={`On ${rows}.`} onSelect={onSelect}>
      {settings}
    </EvaluationView>
  );
}

function BackgroundSelect({ model }: { model: Model }) {
  const change = useChangeModel(model.id);
  const { dataset } = useWorkspace();
  const others = (useDatasets().data ?? []).filter(
    ({ id, project_id }) => id !== dataset.id && project_id === dataset.project_id,
  );
  if (model.training) return null;
  if (!canEdit(dataset)) {
    const background = others.find(({ id }) => id === model.background_id);
    return (
      <Text size="sm" c="dimmed">
        Background: {background?.name ?? 'this dataset'}
      </Text>
    );
  }
  return (
    <Select
      label="Background"
      description="The rows that explanations compare with"
      data={[
        { value: String(model.dataset_id), label: 'This dataset' },
        ...others.map(({ id, name }) => ({ value: String(id), label: name })),
      ]}
      value={String(model.background_id ?? model.dataset_id)}
      allowDeselect={false}
      onChange={(id) => change.mutate({ background_id: Number(id) })}
    />
  );
}
