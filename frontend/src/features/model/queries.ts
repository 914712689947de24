import { skipToken, useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';

import { api, unwrap, type Schema } from '@/lib/api';
import { useJobAction } from '@/lib/jobs';
import { inDataset, inModel } from '@/lib/queries';

type Model = Schema<'Model'>;

/** The summaries that hold under the model's present settings, largest first. */
export function useSummaryCards({ id, threshold, positive }: Model) {
  return useQuery({
    queryKey: ['summaries', id, threshold, positive],
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/models/{model_id}/summaries', { ...inModel(id), signal })),
    // A job may end while another screen is open.
    staleTime: 0,
  });
}

export function useSummary(id: number | undefined) {
  return useQuery({
    queryKey: ['summary', id],
    queryFn:
      id === undefined
        ? skipToken
        : ({ signal }) =>
            unwrap(
              api.GET('/api/summaries/{summary_id}', {
                params: { path: { summary_id: id } },
                signal,
              }),
            ),
  });
}

/** Start a summary of some rows, or follow the one that was under way when the page opened. */
export function useSummaryJob(model: Model, onDone: (summaryId: number | null) => void) {
  const client = useQueryClient();
  const state = useJobAction(
    async (what: number | Schema<'Job'>) =>
      typeof what === 'number'
        ? unwrap(
            api.POST('/api/models/{model_id}/summaries', {
              ...inModel(model.id),
              body: { rows: what },
            }),
          )
        : what,
    async (job) => {
      await client.invalidateQueries({ queryKey: ['summaries', model.id] });
      onDone(job.summary_id);
    },
  );
  const { data: underWay } = useQuery({
    queryKey: ['summary-job', model.id],
    queryFn: ({ signal }) =>
      unwrap(
        api.GET('/api/datasets/{dataset_id}/jobs', { ...inDataset(model.dataset_id), signal }),
      ),
    select: (jobs) => jobs.find((job) => job.kind === 'summary' && job.model_id === model.id),
    gcTime: 0,
  });
  const { start } = state;
  useEffect(() => {
    if (underWay) start(underWay);
  }, [underWay, start]);
  return state;
}
