import { Button } from '@mantine/core';
import { Link } from 'react-router';

import { datasetPath, useWorkspace } from '@/lib/workspace';

import { Empty } from './empty';
import { Panel } from './panel';

export function NoModel() {
  const { dataset } = useWorkspace();
  const reason = 'An explanation asks the model what it would predict for other values';
  return (
    <Panel>
      <Empty
        title="This dataset has no model yet"
        hint={`${reason}${dataset.setup.prediction == null ? '' : ', which a column of predictions cannot tell'}. Upload your own model, or train one here.`}
      >
        <Button component={Link} to={datasetPath(dataset.id)}>
          Add a model
        </Button>
      </Empty>
    </Panel>
  );
}
