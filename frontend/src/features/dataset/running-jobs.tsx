import { useQuery } from '@tanstack/react-query';

import { JobProgress } from '@/components/job-progress';
import { Problem } from '@/components/problem';
import { api, unwrap, type Schema } from '@/lib/api';
import { useEarlierJob } from '@/lib/jobs';
import { inDataset } from '@/lib/queries';

const LABELS: Record<string, string> = { train: 'Training a model', attach: 'Adding a model' };

function RunningJob({ job, label }: { job: Schema<'Job'>; label: string }) {
  const state = useEarlierJob(job);
  if (state.error) return <Problem title={`${label} failed`} error={state.error} />;
  return state.running && <JobProgress state={state} label={label} />;
}

/** Models still on their way after their dialog was closed or the page reloaded. */
export function RunningJobs({ datasetId }: { datasetId: number }) {
  const jobs = useQuery({
    queryKey: ['running-jobs', datasetId],
    queryFn: () => unwrap(api.GET('/api/datasets/{dataset_id}/jobs', inDataset(datasetId))),
    staleTime: 0,
    gcTime: 0,
  });
  return jobs.data?.map((job) => {
    const label = LABELS[job.kind];
    return label && <RunningJob key={job.id} job={job} label={label} />;
  });
}
