import { Alert } from '@mantine/core';
import { Outlet, useMatch, useParams } from 'react-router';

import { Loading } from '@/components/loading';
import { Problem } from '@/components/problem';
import { isRefusal } from '@/lib/api';
import { useDataset, useModels } from '@/lib/queries';
import { useTextParam } from '@/lib/url-state';
import { chooseModel, PREDICTION_COLUMN, WorkspaceContext, type Tab } from '@/lib/workspace';

import { DatasetNavigation } from './dataset-navigation';
import { NoDataset } from './not-found';
import { Frame } from './shell';

export function DatasetLayout() {
  const id = Number(useParams().datasetId);
  const tab = (useMatch('/datasets/:id/:tab')?.params.tab ?? '') as Tab;
  const [choice] = useTextParam('model');
  const dataset = useDataset(id);
  const models = useModels(id);

  const error = dataset.error ?? models.error;
  if (error) {
    const missing = isRefusal(error, 404);
    const retry = () => Promise.all([dataset.refetch(), models.refetch()]);
    return <Frame>{missing ? <NoDataset /> : <Problem error={error} onRetry={retry} />}</Frame>;
  }
  if (!dataset.data || !models.data) {
    return (
      <Frame>
        <Loading />
      </Frame>
    );
  }

  const model = chooseModel(dataset.data, models.data, choice, tab);
  const gone = choice !== null && choice !== PREDICTION_COLUMN && choice !== String(model?.id);
  return (
    <WorkspaceContext value={{ dataset: dataset.data, models: models.data, model }}>
      <title>{`${dataset.data.name} · whywhere`}</title>
      <Frame navigation={<DatasetNavigation tab={tab} />}>
        {gone && tab !== '' && tab !== 'saved' && (
          <Alert color="yellow" mb="md">
            The model in this link no longer exists, so this page is not about that model.
          </Alert>
        )}
        <Outlet />
      </Frame>
    </WorkspaceContext>
  );
}
