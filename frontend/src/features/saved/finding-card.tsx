import { Badge, Box, Button, Group, Paper, Stack, Text } from '@mantine/core';
import { IconArrowRight, IconPencil, IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import { Link } from 'react-router';

import { Action, ActionMenu } from '@/components/action-menu';
import { FormDialog } from '@/components/form-dialog';
import { NoteDialog } from '@/components/note-dialog';
import { api, unwrap, type Schema } from '@/lib/api';
import { formatTime } from '@/lib/format';
import { useReload } from '@/lib/queries';
import { useSession } from '@/lib/session';
import { datasetPath, useWorkspace } from '@/lib/workspace';

const KINDS = {
  subgroup: { label: 'Subgroup', color: 'indigo', tab: 'where' },
  explanation: { label: 'Explanation', color: 'teal', tab: 'why' },
} as const;

export function FindingCard({ finding }: { finding: Schema<'Finding'> }) {
  const { title, note, user, created, view } = finding;
  const { label, color, tab } = KINDS[finding.kind];
  const [statement, ...details] = title.split('\n');
  return (
    <Paper component="article" withBorder p="md" style={{ overflowWrap: 'anywhere' }}>
      <Stack gap="xs">
        <Group gap="xs" wrap="nowrap">
          <Badge color={color} flex="none">
            {label}
          </Badge>
          <Text size="sm" c="dimmed" flex={1} truncate>
            {user && `${user.name} · `}
            {formatTime(created)}
          </Text>
          <FindingMenu finding={finding} />
          <Button
            component={Link}
            to={{ pathname: datasetPath(finding.dataset_id, tab), search: view }}
            size="xs"
            variant="light"
            rightSection={<IconArrowRight size={14} />}
          >
            Open
          </Button>
        </Group>
        <Box>
          <Text size="sm" fw={500}>
            {statement}
          </Text>
          <Text size="xs" c="dimmed" mt={2}>
            {details.join(' ')}
          </Text>
        </Box>
        {note && (
          <Text size="sm" p="sm" bg="var(--app-page)" bdrs="sm" style={{ whiteSpace: 'pre-wrap' }}>
            {note}
          </Text>
        )}
      </Stack>
    </Paper>
  );
}

function FindingMenu({ finding }: { finding: Schema<'Finding'> }) {
  const [dialog, setDialog] = useState<'note' | 'delete' | null>(null);
  const mine = useSession().user?.id === finding.user?.id;
  const owns = useWorkspace().dataset.role === 'owner';
  const reload = useReload();
  if (!mine && !owns) return null;

  const path = '/api/saved-findings/{finding_id}';
  const params = { path: { finding_id: finding.id } };
  const refresh = () => reload('saved-findings');
  const close = () => setDialog(null);
  return (
    <>
      <ActionMenu name={`this ${finding.kind}`}>
        {mine && (
          <Action Icon={IconPencil} onClick={() => setDialog('note')}>
            Edit the note
          </Action>
        )}
        <Action Icon={IconTrash} destructive onClick={() => setDialog('delete')}>
          Delete
        </Action>
      </ActionMenu>
      {dialog === 'note' && (
        <NoteDialog
          title="Edit the note"
          finding={finding.title}
          note={finding.note}
          onSubmit={(note) => unwrap(api.PATCH(path, { params, body: { note } })).then(refresh)}
          onClose={close}
        />
      )}
      {dialog === 'delete' && (
        <FormDialog
          title="Delete this saved finding?"
          action="Delete"
          destructive
          onSubmit={() => unwrap(api.DELETE(path, { params })).then(refresh)}
          onClose={close}
        >
          <Text size="sm">Its note goes with it. This cannot be undone.</Text>
        </FormDialog>
      )}
    </>
  );
}
