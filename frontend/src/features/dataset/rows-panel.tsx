import { useNavigate } from 'react-router';

import { Panel } from '@/components/panel';
import { PatternChips } from '@/components/pattern-chips';
import { RowTable } from '@/components/row-table';
import { useSetParams, useTextParam } from '@/lib/url-state';
import { datasetPath, useWorkspace } from '@/lib/workspace';

export const ROWS_ANCHOR = 'rows';

export function RowsPanel() {
  const { dataset, models } = useWorkspace();
  const navigate = useNavigate();
  const setParams = useSetParams();
  const [model] = useTextParam('model');
  const [actual] = useTextParam('actual');
  const [predicted] = useTextParam('predicted');
  const cell = actual !== null && predicted !== null && dataset.setup.prediction != null;
  const explainable = models.length > 0;
  return (
    <div id={ROWS_ANCHOR}>
      <Panel
        flush
        title="Rows"
        description={explainable && 'Pick a row to explain its prediction.'}
      >
        <RowTable
          dataset={dataset}
          query={{ subset: 'all', ...(cell && { actual, predicted }) }}
          onRowClick={
            explainable
              ? (row) => void navigate(datasetPath(dataset.id, 'why', { model, row: row.position }))
              : undefined
          }
          toolbar={
            cell && (
              <PatternChips
                pattern={{ true: actual, predicted }}
                onRemove={() => setParams({ actual: null, predicted: null })}
              />
            )
          }
        />
      </Panel>
    </div>
  );
}
