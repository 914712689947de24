import { Button, Stack } from '@mantine/core';
import { Link } from 'react-router';

import { Empty } from '@/components/empty';
import { Panel } from '@/components/panel';
import { datasetPath, useWorkspace } from '@/lib/workspace';

import { FairnessControls } from './fairness-controls';
import { FairnessResults } from './fairness-results';
import { useChoices } from './queries';

export function FairnessPage() {
  const { dataset, model } = useWorkspace();
  const choices = useChoices();
  const predicts = model !== undefined || dataset.setup.prediction != null;
  if (!predicts || (model?.task ?? dataset.task) !== 'classification' || !dataset.setup.target) {
    return (
      <Panel>
        <Empty
          title="Fairness needs predicted classes"
          hint="It compares a classifier's decisions across groups, so it takes a target, and a
            model or a prediction column. Where compares scores, rankings and regression errors."
        >
          <Button component={Link} to={datasetPath(dataset.id, predicts ? 'where' : '')}>
            {predicts ? 'Go to Where' : 'Add a model or a prediction column'}
          </Button>
        </Empty>
      </Panel>
    );
  }

  function body() {
    if (choices.sensitive.length === 0) {
      return (
        <Panel>
          <Empty
            title="Which attributes are sensitive?"
            hint="Choose them above, such as sex, race or age. Every group and every intersection
              is then compared with all other rows, however small it is. The model need not read them."
          />
        </Panel>
      );
    }
    if (choices.positive === null) {
      return (
        <Panel>
          <Empty
            title="Which class counts as positive?"
            hint="Choose it above. Fairness asks who is given that class, and how rightly."
          />
        </Panel>
      );
    }
    return <FairnessResults choices={choices} />;
  }

  return (
    <Stack gap="sm">
      <FairnessControls choices={choices} />
      {body()}
    </Stack>
  );
}
