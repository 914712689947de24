import { Box, Button, Group, NativeSelect, Stack, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link, useNavigate, useParams } from 'react-router';

import { ColumnsPanel, KIND_TITLES } from '@/components/columns-panel';
import { DestinationSelect } from '@/components/destination-select';
import { Empty } from '@/components/empty';
import { JobProgress } from '@/components/job-progress';
import { Loading } from '@/components/loading';
import { Notes } from '@/components/notes';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import { RoleFields } from '@/components/role-fields';
import { api, unwrap, type Schema } from '@/lib/api';
import { formatBytes, plural } from '@/lib/format';
import { useJobAction } from '@/lib/jobs';
import { useDestination } from '@/lib/projects';
import { discardUpload, inUpload } from '@/lib/uploads';
import { useNumberParam } from '@/lib/url-state';
import { datasetPath } from '@/lib/workspace';

import { PreviewRows } from './preview-rows';
import { ReadingFields } from './reading-fields';
import { useImportDraft, type ForcedKind } from './use-import-draft';

const KINDS = Object.entries(KIND_TITLES).map(([value, label]) => ({
  value,
  label,
  disabled: value === 'constant',
}));

export function ImportPage() {
  const id = Number(useParams().uploadId);
  const upload = useQuery({
    queryKey: ['upload', id],
    queryFn: () => unwrap(api.GET('/api/uploads/{upload_id}', inUpload(id))),
    gcTime: 0,
  });
  if (upload.isPending) return <Loading />;
  if (upload.data) return <ImportForm key={id} upload={upload.data} />;
  return (
    <Empty title="This upload cannot be opened" hint={upload.error?.message}>
      <Button component={Link} to="/">
        Choose a file
      </Button>
    </Empty>
  );
}

function ImportForm({ upload }: { upload: Schema<'Upload'> }) {
  const navigate = useNavigate();
  const [attach] = useNumberParam('attach');
  const draft = useImportDraft(upload.id);
  const { preview, reading, setup } = draft;
  const project_id = useDestination().chosen?.id;
  const request = { ...inUpload(upload.id), body: { reading, setup, project_id } };
  const job = useJobAction(
    () => unwrap(api.POST('/api/uploads/{upload_id}/dataset', request)),
    ({ dataset_id }) => {
      const complete = attach === null && (setup.prediction ?? setup.score) != null;
      const path = datasetPath(dataset_id as number, complete ? 'where' : '', { attach });
      void navigate(path, { replace: true });
    },
  );

  function discard() {
    for (const id of [upload.id, attach]) if (id !== null) discardUpload(id);
    void navigate('/', { replace: true });
  }

  const target = preview?.columns.find(({ name }) => name === setup.target);
  const classes = setup.task === 'regression' ? [] : (target?.values.toSorted() ?? []);
  const ready = !draft.loading && !draft.error && (setup.prediction == null || target);
  return (
    <Stack maw={1200} mx="auto">
      <Group justify="space-between" wrap="nowrap">
        <Box miw={0}>
          <Title order={1} lineClamp={1}>
            Import {upload.name}
          </Title>
          <Text size="sm" c="dimmed">
            {formatBytes(upload.bytes)}
            {preview && ` · ${plural(preview.columns.length, 'column')}`}
            {attach !== null && ' · your model is checked next'}
          </Text>
        </Box>
        <Group gap="xs" flex="none">
          <Button variant="default" disabled={job.running} onClick={discard}>
            Discard
          </Button>
          <Button disabled={!ready} loading={job.running} onClick={() => job.start()}>
            Import
          </Button>
        </Group>
      </Group>
      <DestinationSelect disabled={job.running} />
      <JobProgress state={job} label="Importing" />
      {draft.error && <Problem title="The file cannot be read this way" error={draft.error} />}
      {preview && (
        <Panel
          title="What to study"
          description="Pick the column with the true outcome and, if the table has one, the column with a model’s predictions."
        >
          <RoleFields
            columns={preview.columns}
            setup={setup}
            settled={{ classes }}
            onChange={draft.setSetup}
          />
        </Panel>
      )}
      <Panel title="How the file is read" description="If the rows look wrong, correct it here.">
        <Stack>
          <ReadingFields reading={reading} preview={preview} onChange={draft.changeReading} />
          {!preview && draft.loading && <Loading label="Reading the first rows" />}
          {preview && !draft.error && (
            <Stack opacity={draft.loading ? 0.5 : 1} aria-busy={draft.loading}>
              <Notes notes={preview.notes} />
              <PreviewRows preview={preview} />
            </Stack>
          )}
        </Stack>
      </Panel>
      {preview && (
        <ColumnsPanel
          columns={preview.columns}
          setup={setup}
          onChange={draft.setSetup}
          renderKind={(column) => (
            <NativeSelect
              size="xs"
              aria-label={`Kind of ${column.name}`}
              data={KINDS}
              value={draft.kindOf(column)}
              onChange={({ target }) => draft.forceKind(column.name, target.value as ForcedKind)}
            />
          )}
        />
      )}
    </Stack>
  );
}
