import { Box, Stack, Text, Title } from '@mantine/core';

import { AuditLog } from '@/components/audit-log';
import { Empty } from '@/components/empty';
import { Panel } from '@/components/panel';
import { useSession } from '@/lib/session';

import { UsersPanel } from './users-panel';

export function AdminPage() {
  const { accounts, user } = useSession();
  if (!user?.is_admin) {
    const hint = accounts ? 'An admin can make you one.' : 'This server has no accounts to manage.';
    return <Empty title="This page is for admins" hint={hint} />;
  }
  return (
    <Stack maw={1040} mx="auto" gap="lg">
      <Box>
        <Title order={1}>Administration</Title>
        <Text size="sm" c="dimmed">
          Admins manage accounts. They see a project’s data only if they are among its members.
        </Text>
      </Box>
      <UsersPanel />
      <Panel flush title="Audit log" description="Who did what on this server, newest first.">
        <AuditLog />
      </Panel>
    </Stack>
  );
}
