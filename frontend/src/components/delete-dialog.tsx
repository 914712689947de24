import { Button, Group, List, Stack, Text } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';

import { api, unwrap } from '@/lib/api';
import { useFindings } from '@/lib/findings';
import { formatBytes, plural } from '@/lib/format';
import { inDataset, inModel } from '@/lib/queries';

import { Dialog } from './dialog';
import { Loading } from './loading';
import { Problem } from './problem';

const CALLS = {
  dataset: {
    usage: (id: number) => unwrap(api.GET('/api/datasets/{dataset_id}/usage', inDataset(id))),
    remove: (id: number) => unwrap(api.DELETE('/api/datasets/{dataset_id}', inDataset(id))),
  },
  model: {
    usage: (id: number) => unwrap(api.GET('/api/models/{model_id}/usage', inModel(id))),
    remove: (id: number) => unwrap(api.DELETE('/api/models/{model_id}', inModel(id))),
  },
};

export interface Deletable {
  kind: keyof typeof CALLS;
  id: number;
  name: string;
  onDeleted?: () => void;
}

export function DeleteDialog({ onClose, ...record }: Deletable & { onClose: () => void }) {
  const { kind, id, name, onDeleted } = record;
  const client = useQueryClient();
  const usage = useQuery({
    queryKey: ['usage', kind, id],
    queryFn: () => CALLS[kind].usage(id),
    gcTime: 0,
  });
  const remove = useMutation({
    mutationFn: () => CALLS[kind].remove(id),
    onSuccess: async () => {
      onDeleted?.();
      await client.invalidateQueries({ queryKey: [`${kind}s`] });
      client.removeQueries({ type: 'inactive' });
    },
  });

  const isDataset = kind === 'dataset';
  const saved = useFindings(id, isDataset).data?.length;
  const { models = [], searches, explanations, background_of = [] } = usage.data ?? {};
  const losses = [
    models.length && `${plural(models.length, 'model')}: ${models.join(', ')}`,
    searches && plural(searches, 'subgroup search', 'subgroup searches'),
    explanations && plural(explanations, 'stored explanation'),
    isDataset && saved && plural(saved, 'saved finding'),
  ].filter((loss) => typeof loss === 'string');
  const blocked =
    background_of.length > 0 &&
    `It is the background of ${background_of.join(', ')}. Choose another background there first.`;

  return (
    <Dialog onClose={onClose} title={`Delete this ${kind}?`}>
      <Stack gap="sm">
        {usage.isPending && <Loading />}
        {usage.error && <Problem error={usage.error} onRetry={usage.refetch} />}
        {usage.data && (
          <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
            Deleting <b>{name}</b> frees {formatBytes(usage.data.bytes)} and cannot be undone.
            {losses.length > 0 && ' These go with it:'}
          </Text>
        )}
        {losses.length > 0 && (
          <List size="sm">
            {losses.map((loss) => (
              <List.Item key={loss}>{loss}</List.Item>
            ))}
          </List>
        )}
        {blocked && <Problem error={{ message: blocked }} />}
        {remove.error && <Problem error={remove.error} />}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose} data-autofocus>
            Keep it
          </Button>
          <Button
            color="red"
            disabled={!usage.data || Boolean(blocked)}
            loading={remove.isPending}
            onClick={() => remove.mutate()}
          >
            Delete
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
