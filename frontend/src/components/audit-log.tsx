import { Table } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';

import { api, unwrap } from '@/lib/api';
import { formatTime } from '@/lib/format';
import { inProject, useProjects } from '@/lib/projects';

import { Loading } from './loading';
import { PageLinks } from './paged';
import { Problem } from './problem';

const PAGE_SIZE = 15;

/** One project's log or, without a project, the whole server's. */
export function AuditLog({ projectId }: { projectId?: number }) {
  const [page, setPage] = useState(1);
  const query = { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
  const log = useQuery({
    queryKey: ['audit-log', projectId, page],
    queryFn: () =>
      unwrap(
        projectId === undefined
          ? api.GET('/api/audit', { params: { query } })
          : api.GET('/api/projects/{project_id}/audit', {
              params: { ...inProject(projectId).params, query },
            }),
      ),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const projects = useProjects().data;
  if (log.error) return <Problem error={log.error} onRetry={log.refetch} />;
  if (!log.data) return <Loading />;

  const whole = projectId === undefined;
  const projectName = (id: number) =>
    projects?.find((project) => project.id === id)?.name ?? `Project ${id}`;
  return (
    <>
      <Table layout="fixed" horizontalSpacing="md" style={{ overflowWrap: 'anywhere' }}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th w={200}>When</Table.Th>
            <Table.Th>Who</Table.Th>
            <Table.Th>Action</Table.Th>
            <Table.Th>Subject</Table.Th>
            {whole && <Table.Th>Project</Table.Th>}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {log.data.rows.map(({ id, created, user, action, subject, project_id }) => (
            <Table.Tr key={id}>
              <Table.Td c="dimmed">{formatTime(created)}</Table.Td>
              <Table.Td c={user ? undefined : 'dimmed'}>{user?.name ?? 'On the server'}</Table.Td>
              <Table.Td>{action}</Table.Td>
              <Table.Td>{subject}</Table.Td>
              {whole && <Table.Td>{project_id !== null && projectName(project_id)}</Table.Td>}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <PageLinks total={log.data.total} size={PAGE_SIZE} page={page} onChange={setPage} />
    </>
  );
}
