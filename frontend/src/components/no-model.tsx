import { Button } from '@mantine/core';
import { Link } from 'react-router';

import { canEdit } from '@/lib/projects';
import { datasetPath, useWorkspace } from '@/lib/workspace';

import { Empty } from './empty';
import { Panel } from './panel';

export function NoModel() {
  const { dataset } = useWorkspace();
  const reason = 'An explanation asks the model what it would predict for other values';
  const remedy = canEdit(dataset)
    ? 'Upload your own model, or train one here.'
    : 'You are a viewer in this project, so ask an editor to add one.';
  return (
    <Panel>
      <Empty
        title="This dataset has no model yet"
        hint={`${reason}${dataset.setup.prediction == null ? '' : ', which a column of predictions cannot tell'}. ${remedy}`}
      >
        {canEdit(dataset) && (
          <Button component={Link} to={datasetPath(dataset.id)}>
            Add a model
          </Button>
        )}
      </Empty>
    </Panel>
  );
}
