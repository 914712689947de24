import { Group, Text, Tooltip, UnstyledButton } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconLock, IconUsers } from '@tabler/icons-react';

import { CopyField } from '@/components/copy-field';
import { MembersDialog } from '@/components/members-dialog';
import { audience, isPrivate, useProjects } from '@/lib/projects';
import { useSession } from '@/lib/session';
import { useWorkspace } from '@/lib/workspace';

import classes from './shell.module.css';

/** The dataset's name and, with accounts, its project and who can see it. */
export function DatasetTitle() {
  const { dataset } = useWorkspace();
  const { user } = useSession();
  const [opened, { open, close }] = useDisclosure();
  const project = useProjects().data?.find(({ id }) => id === dataset.project_id);
  const name = (
    <Text size="sm" fw={600} lh={1.3} truncate maw={260} title={dataset.name}>
      {dataset.name}
    </Text>
  );
  if (!project) return name;
  const Icon = isPrivate(project) ? IconLock : IconUsers;
  return (
    <div className={classes.title}>
      {name}
      <Tooltip label={`${audience(project, user?.id)} can see ${project.name}`}>
        <UnstyledButton className={classes.project} onClick={open}>
          <Group component="span" gap={4} wrap="nowrap">
            <Icon size={13} aria-hidden />
            <Text span inherit truncate>
              {project.name}
            </Text>
            <span>· {isPrivate(project) ? 'private' : `${project.members.length} people`}</span>
          </Group>
        </UnstyledButton>
      </Tooltip>
      {opened && (
        <MembersDialog project={project} onClose={close}>
          <CopyField
            label="Link to this view"
            description="It works for these members, and for nobody else."
            value={location.href}
          />
        </MembersDialog>
      )}
    </div>
  );
}
