import { Button, CloseButton, Group, MultiSelect, Stack, Text, TextInput } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState } from 'react';

import type { Schema } from '@/lib/api';
import { useChangeDataset } from '@/lib/queries';
import { useWorkspace } from '@/lib/workspace';

type Draft = [name: string, values: string[]][];

/** Names sets of a column's values. */
export function GroupsEditor(props: { column: Schema<'Column'>; onSaved: () => void }) {
  const { column, onSaved } = props;
  const { dataset } = useWorkspace();
  const change = useChangeDataset(dataset.id);
  const byColumn = Object.entries(dataset.setup.groups ?? {});
  const saved: Draft = Object.entries(new Map(byColumn).get(column.name) ?? {});
  const [draft, setDraft] = useState(saved);
  const names = draft.map(([name]) => name.trim());
  const complete = draft.every(([name, values]) => name.trim() && values.length > 0);
  const repeats = (at: number) => Boolean(names[at]) && names.indexOf(names[at] ?? '') < at;
  const changed = JSON.stringify(draft) !== JSON.stringify(saved);

  function save() {
    const others = byColumn.filter(([name]) => name !== column.name);
    const own = draft.length ? [[column.name, Object.fromEntries(draft)] as const] : [];
    const groups = Object.fromEntries([...others, ...own]);
    change.mutate(
      { setup: { ...dataset.setup, groups }, based_on: dataset.setup },
      { onSuccess: onSaved },
    );
  }

  return (
    <Stack gap="xs">
      <Text size="sm" c="dimmed">
        A group joins values. Subgroups can use it as well as each value alone.
      </Text>
      {draft.map(([name, values], at) => (
        <Group key={at} gap="xs" wrap="nowrap" align="flex-start">
          <TextInput
            w={150}
            aria-label={`Name of group ${at + 1}`}
            placeholder="Name"
            maxLength={200}
            value={name}
            error={repeats(at) && 'Used twice'}
            onChange={({ target }) => setDraft(draft.with(at, [target.value, values]))}
          />
          <MultiSelect
            flex={1}
            aria-label={`Values of group ${at + 1}`}
            placeholder={values.length ? undefined : 'Values'}
            searchable
            data={[...new Set([...column.values, ...values])]}
            value={values}
            onChange={(picked) => setDraft(draft.with(at, [name, picked]))}
          />
          <CloseButton
            mt={4}
            aria-label={`Remove group ${at + 1}`}
            onClick={() => setDraft(draft.toSpliced(at, 1))}
          />
        </Group>
      ))}
      <Group justify="space-between">
        <Button
          size="xs"
          variant="subtle"
          leftSection={<IconPlus size={14} />}
          onClick={() => setDraft([...draft, ['', []]])}
        >
          Add a group
        </Button>
        <Button
          disabled={!changed || !complete || draft.some((_, at) => repeats(at))}
          loading={change.isPending}
          onClick={save}
        >
          Save groups
        </Button>
      </Group>
    </Stack>
  );
}
