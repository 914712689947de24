import { Alert, Button, Group } from '@mantine/core';

import type { JobState } from '@/lib/jobs';

import { Problem } from './problem';
import { ProgressLine } from './progress-line';

export function JobProgress({ state, label }: { state: JobState; label: string }) {
  const { job } = state;
  if (state.running) {
    return (
      <ProgressLine
        label={label}
        detail={job?.status === 'queued' ? 'Waiting for a worker' : job?.message}
        share={job?.progress ?? null}
        onCancel={job && state.cancel}
      />
    );
  }
  if (state.error) return <Problem error={state.error} onRetry={state.retry} />;
  if (!state.cancelled) return null;
  return (
    <Alert color="gray">
      <Group justify="space-between">
        Cancelled.
        <Button size="compact-sm" variant="default" onClick={state.retry}>
          Start again
        </Button>
      </Group>
    </Alert>
  );
}
