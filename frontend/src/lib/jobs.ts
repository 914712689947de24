import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';

import { api, ApiError, unwrap, type Schema } from './api';
import { useAction } from './queries';

type Job = Schema<'Job'>;

export interface JobState {
  job?: Job;
  /** The job, once it is done. */
  result?: Job;
  running: boolean;
  cancelled: boolean;
  error: Error | null;
  cancel: () => void;
  retry: () => void;
}

function isOpen(job: Job | undefined): boolean {
  return job?.status === 'queued' || job?.status === 'running';
}

interface Start {
  job: Job | undefined;
  pending: boolean;
  error: Error | null;
  again: () => void;
}

/** Follow a job from the request that starts it to its end. */
function useFollowed(start: Start): JobState {
  const id = start.job?.id ?? 0;
  const request = { params: { path: { job_id: id } } };
  const poll = useQuery({
    queryKey: ['job', id, start.job?.created],
    queryFn: () => unwrap(api.GET('/api/jobs/{job_id}', request)),
    enabled: isOpen(start.job),
    // Most jobs take a moment, so look often at first.
    refetchInterval: ({ state }) =>
      isOpen(state.data) && !state.error && Math.min(1000, 60 * 1.2 ** state.dataUpdateCount),
    refetchIntervalInBackground: true,
  });
  const cancel = useAction(async () => {
    await unwrap(api.POST('/api/jobs/{job_id}/cancel', request));
    await poll.refetch();
  });

  const job = start.error ? undefined : isOpen(start.job) ? (poll.data ?? start.job) : start.job;
  const failure = job?.status === 'failed' && job.error ? new ApiError(422, job.error) : null;
  const error = start.error ?? poll.error ?? failure;
  return {
    job,
    result: job?.status === 'done' ? job : undefined,
    running: start.pending || (isOpen(job) && !error),
    cancelled: job?.status === 'cancelled',
    error,
    cancel: () => cancel.mutate(),
    retry: poll.error ? () => void poll.refetch() : start.again,
  };
}

/** Once a job is done, load what it made into the lists of datasets and models, then go on. */
function useFinish(result: Job | undefined, onDone?: (job: Job) => void) {
  const client = useQueryClient();
  const announce = useEffectEvent(() => result && onDone?.(result));
  const id = result?.id;
  useEffect(() => {
    if (id === undefined) return;
    let wanted = true;
    const lists = ['datasets', 'models'].map((list) =>
      client.invalidateQueries({ queryKey: [list], refetchType: 'all' }),
    );
    void Promise.all(lists).then(() => wanted && announce());
    return () => {
      wanted = false;
    };
  }, [client, id]);
}

/** A job that the user starts. */
export function useJobAction<Variables = void>(
  start: (variables: Variables) => Promise<Job>,
  onDone?: (job: Job) => void,
): JobState & { start: (variables: Variables) => void } {
  const request = useMutation({ mutationFn: start });
  const state = useFollowed({
    job: request.data,
    pending: request.isPending,
    error: request.error,
    again: () => request.mutate(request.variables as Variables),
  });
  useFinish(state.result, onDone);
  return { ...state, start: request.mutate };
}

/** A job that was started earlier, perhaps before the page was loaded. */
export function useEarlierJob(job: Job): JobState {
  const state = useFollowed({ job, pending: false, error: null, again: () => undefined });
  useFinish(state.result);
  return state;
}

/** A job that a view needs. The server answers a repeated request with the same job. */
export function useNeededJob(key: unknown[], start: () => Promise<Job>, enabled = true): JobState {
  const request = useQuery({ queryKey: ['needed-job', ...key], queryFn: start, enabled });
  return useFollowed({
    job: enabled ? request.data : undefined,
    pending: request.isLoading,
    error: request.error,
    again: () => void request.refetch(),
  });
}
