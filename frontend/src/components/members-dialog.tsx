import { Button, CloseButton, Divider, Group, Select, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';

import { api, unwrap, type Schema } from '@/lib/api';
import { inProject, type Project } from '@/lib/projects';
import { useReload } from '@/lib/queries';

import { Dialog } from './dialog';
import { Person } from './person';
import { Problem } from './problem';

type Role = Project['role'];

export const ROLE_TITLES = { viewer: 'Viewer', editor: 'Editor', owner: 'Owner' };
const ROLES = Object.entries(ROLE_TITLES).map(([value, label]) => ({ value, label }));
const POWERS = {
  viewer: 'A viewer can explore and download all the project’s data and models, and save findings.',
  editor: 'An editor can also add, change and delete datasets and models.',
  owner: 'An owner can do all that an editor can, and decide who is a member.',
};

function RoleSelect(props: { label: string; role: Role; onChange: (role: Role) => void }) {
  return (
    <Select
      aria-label={props.label}
      w={110}
      flex="none"
      data={ROLES}
      value={props.role}
      allowDeselect={false}
      onChange={(role) => role !== props.role && props.onChange(role as Role)}
    />
  );
}

interface Props {
  project: Project;
  onClose: () => void;
  children?: ReactNode;
}

export function MembersDialog({ project, onClose, children }: Props) {
  const [name, setName] = useState('');
  const [role, setRole] = useState<Role>('viewer');
  const reload = useReload();
  const share = useMutation({
    mutationFn: (body: Schema<'Sharing'>) =>
      unwrap(api.PUT('/api/projects/{project_id}/members', { ...inProject(project.id), body })),
    onSuccess: () => reload('projects', 'datasets', 'dataset'),
  });
  const owns = project.role === 'owner';
  const owners = project.members.filter((member) => member.role === 'owner');

  const line = ({ user, role }: Schema<'Member'>) => (
    <Group component="li" key={user.id} justify="space-between" wrap="nowrap" mih={36}>
      <Person {...user} />
      {owns && (role !== 'owner' || owners.length > 1) ? (
        <Group gap="xs" wrap="nowrap">
          <RoleSelect
            label={`Role of ${user.name}`}
            role={role}
            onChange={(role) => share.mutate({ name: user.name, role })}
          />
          <CloseButton
            aria-label={`Remove ${user.name}`}
            onClick={() => share.mutate({ name: user.name, role: null })}
          />
        </Group>
      ) : (
        <Text size="sm" c="dimmed" flex="none" w={owns ? 135 : undefined}>
          {ROLE_TITLES[role]}
        </Text>
      )}
    </Group>
  );

  return (
    <Dialog onClose={onClose} size={560} title={`Members of ${project.name}`}>
      <Stack gap="sm">
        {owns && (
          <form
            onSubmit={(event) => {
              event.preventDefault();
              share.mutate({ name, role }, { onSuccess: () => setName('') });
            }}
          >
            <Group gap="xs" align="flex-end" wrap="nowrap">
              <TextInput
                label="Add a colleague"
                placeholder="Their user name"
                data-autofocus
                flex={1}
                value={name}
                onChange={(event) => setName(event.currentTarget.value)}
              />
              <RoleSelect label="Role" role={role} onChange={setRole} />
              <Button type="submit" disabled={!name.trim()}>
                Add
              </Button>
            </Group>
          </form>
        )}
        <Text size="xs" c="dimmed">
          {owns ? POWERS[role] : 'Only an owner can add members or change their roles.'}
        </Text>
        {share.error && <Problem error={share.error} />}
        <Stack component="ul" aria-label="Members" gap={6} p={0} m={0}>
          {project.members.map(line)}
        </Stack>
        {children && <Divider />}
        {children}
      </Stack>
    </Dialog>
  );
}
