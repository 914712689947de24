import { Button, Checkbox, Divider, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { useState } from 'react';

import { JobProgress } from '@/components/job-progress';
import { Loading } from '@/components/loading';
import { Notes } from '@/components/notes';
import { Problem } from '@/components/problem';
import { api, ApiError, unwrap, type Schema } from '@/lib/api';
import { plural } from '@/lib/format';
import { useJobAction } from '@/lib/jobs';
import { inDataset } from '@/lib/queries';
import { useTextParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { EvaluationView } from './evaluation-view';
import { MappingList } from './mapping-list';
import { useMapping } from './use-mapping';

interface Props {
  uploadId: number;
  onStart: () => void;
  onDone: () => void;
  onReplace: () => void;
}

export function MappingForm({ uploadId, onStart, onDone, onReplace }: Props) {
  const { dataset } = useWorkspace();
  const [, chooseModel] = useTextParam('model');
  const [trust, setTrust] = useState(false);
  const [confirmed, setConfirmed] = useState(false);
  const mapping = useMapping(dataset.id, uploadId, trust);
  const { proposal, attachment } = mapping;
  const job = useJobAction(
    (body: Schema<'Attachment'>) => {
      onStart();
      return unwrap(
        api.POST('/api/datasets/{dataset_id}/models', { ...inDataset(dataset.id), body }),
      );
    },
    ({ model_id }) => {
      chooseModel(String(model_id));
      onDone();
    },
  );
  if (proposal.isPending) return <Loading label="Loading the model and trying it on the table" />;

  const { error } = proposal;
  const unconfined = error instanceof ApiError && error.code === 'confinement_unavailable';
  const guessed = Boolean(proposal.data?.by_position || proposal.data?.guessed_classes);
  return (
    <Stack>
      {error && <Problem title="The model cannot be loaded" error={error} />}
      {proposal.data && <MappingCheck proposed={proposal.data} mapping={mapping} />}
      {/* A long mapping scrolls, and the way on stays in sight. */}
      <Stack
        pos="sticky"
        bottom={0}
        bg="var(--mantine-color-body)"
        py="sm"
        mb="-md"
        style={{ zIndex: 1 }}
      >
        {guessed && (
          <Checkbox
            label="I have checked the guessed mapping, and it is right"
            checked={confirmed}
            onChange={({ target }) => setConfirmed(target.checked)}
          />
        )}
        <JobProgress state={job} label="Adding the model" />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" disabled={job.running} onClick={onReplace}>
            Choose another file
          </Button>
          {unconfined && (
            <Button color="red" onClick={() => setTrust(true)}>
              I trust this file: run its code
            </Button>
          )}
          {proposal.data && (
            <Button
              disabled={!attachment || (guessed && !confirmed)}
              loading={job.running || Boolean(job.result)}
              onClick={() => attachment && job.start(attachment)}
            >
              Add the model
            </Button>
          )}
        </Group>
      </Stack>
    </Stack>
  );
}

interface CheckProps {
  proposed: Schema<'ModelCheck'>;
  mapping: ReturnType<typeof useMapping>;
}

function MappingCheck({ proposed, mapping }: CheckProps) {
  const { dataset } = useWorkspace();
  const { data: check, error, isFetching } = mapping.check;
  // A class that no row of this table has may keep its own name.
  const unlabelled = proposed.classes.filter(({ label }) => label === null);
  const unscored = dataset.setup.target == null ? ['Without a target, it cannot be scored.'] : [];
  return (
    <>
      <Text size="sm" c="dimmed">
        {proposed.description} · {proposed.format} · {proposed.task}
      </Text>
      <SimpleGrid cols={2} spacing="xl">
        <MappingList
          title="Inputs"
          noun="Column"
          names={proposed.inputs.map(({ input }) => input)}
          options={dataset.columns.map(({ name }) => name)}
          choices={mapping.features}
          guessed={proposed.by_position}
          onChange={mapping.setFeatures}
        />
        {proposed.classes.length > 0 && (
          <MappingList
            title="Classes"
            noun="Label"
            names={proposed.classes.map(({ model_class }) => model_class)}
            options={[...dataset.classes, ...unlabelled.map(({ model_class }) => model_class)]}
            choices={mapping.classes}
            guessed={proposed.guessed_classes}
            onChange={mapping.setClasses}
          />
        )}
      </SimpleGrid>
      <Stack opacity={isFetching ? 0.5 : 1} aria-busy={isFetching}>
        {error && <Problem error={error} />}
        {check?.problems.map((message) => (
          <Problem key={message} error={{ message }} />
        ))}
        <Notes notes={[...(check?.notes ?? []), ...unscored]} />
        {check?.evaluation && (
          <>
            <Divider />
            <EvaluationView
              evaluation={check.evaluation}
              caption={`On the first ${plural(check.evaluation.rows, 'row')}. A score far below what you expect points to a wrong mapping.`}
            />
          </>
        )}
      </Stack>
    </>
  );
}
