import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import { useDatasets } from '@/lib/queries';
import { useSession } from '@/lib/session';

import { DatasetTable } from './dataset-table';
import { ProjectList } from './project-list';

export function DatasetList() {
  const { accounts } = useSession();
  const datasets = useDatasets();
  if (datasets.error) return <Problem error={datasets.error} onRetry={datasets.refetch} />;
  if (accounts && datasets.data) return <ProjectList datasets={datasets.data} />;
  if (!datasets.data?.length) return null;
  return (
    <Panel flush title="Your datasets">
      <DatasetTable datasets={datasets.data} editable />
    </Panel>
  );
}
