import { Anchor, Badge, Button, Text } from '@mantine/core';
import { IconHistory, IconPencil, IconTrash, IconUsers } from '@tabler/icons-react';
import { useState } from 'react';

import { Action, ActionMenu } from '@/components/action-menu';
import { Audience } from '@/components/audience';
import { AuditLog } from '@/components/audit-log';
import { Dialog } from '@/components/dialog';
import { FormDialog } from '@/components/form-dialog';
import { MembersDialog, ROLE_TITLES } from '@/components/members-dialog';
import { NameDialog } from '@/components/name-dialog';
import { Panel } from '@/components/panel';
import { api, unwrap, type Schema } from '@/lib/api';
import { plural } from '@/lib/format';
import { canEdit, inProject, useDestination, type Project } from '@/lib/projects';
import { useReload } from '@/lib/queries';

import { DatasetTable } from './dataset-table';

interface Props {
  project: Project;
  datasets: Schema<'DatasetCard'>[];
}

export function ProjectPanel({ project, datasets }: Props) {
  const [sharing, setSharing] = useState(false);
  const { choose } = useDestination();
  const owns = project.role === 'owner';
  const actions = (
    <>
      <Badge color="gray">{ROLE_TITLES[project.role]}</Badge>
      <Button
        size="xs"
        variant="default"
        leftSection={<IconUsers size={15} />}
        onClick={() => setSharing(true)}
      >
        {owns ? 'Share' : 'Members'}
      </Button>
      {owns && <ProjectMenu {...{ project, datasets }} />}
    </>
  );
  function addHere() {
    choose(project.id);
    scrollTo(0, 0);
  }
  return (
    <Panel
      flush
      title={project.name}
      description={<Audience project={project} />}
      actions={actions}
    >
      {datasets.length > 0 ? (
        <DatasetTable datasets={datasets} editable={canEdit(project)} />
      ) : (
        <Text size="sm" c="dimmed" px="md" pb="md">
          No datasets yet.{' '}
          {canEdit(project) && (
            <Anchor component="button" inherit onClick={addHere}>
              Add the next table or sample here
            </Anchor>
          )}
        </Text>
      )}
      {sharing && <MembersDialog project={project} onClose={() => setSharing(false)} />}
    </Panel>
  );
}

function ProjectMenu({ project: { id, name }, datasets }: Props) {
  const [dialog, setDialog] = useState<'rename' | 'log' | 'delete' | null>(null);
  const reload = useReload();
  const path = '/api/projects/{project_id}';
  const refresh = () => reload('projects');
  const close = () => setDialog(null);
  return (
    <>
      <ActionMenu name={`the project ${name}`}>
        <Action Icon={IconPencil} onClick={() => setDialog('rename')}>
          Rename
        </Action>
        <Action Icon={IconHistory} onClick={() => setDialog('log')}>
          Audit log
        </Action>
        <Action Icon={IconTrash} destructive onClick={() => setDialog('delete')}>
          Delete
        </Action>
      </ActionMenu>
      {dialog === 'rename' && (
        <NameDialog
          title="Rename this project"
          action="Rename"
          name={name}
          onSubmit={(name) =>
            unwrap(api.PATCH(path, { ...inProject(id), body: { name } })).then(refresh)
          }
          onClose={close}
        />
      )}
      {dialog === 'log' && (
        <Dialog onClose={close} size={880} title={`Audit log of ${name}`}>
          <AuditLog projectId={id} />
        </Dialog>
      )}
      {dialog === 'delete' && (
        <FormDialog
          title="Delete this project?"
          action="Delete"
          destructive
          incomplete={datasets.length > 0}
          onSubmit={() => unwrap(api.DELETE(path, inProject(id))).then(refresh)}
          onClose={close}
        >
          <Text size="sm">
            <b>{name}</b>{' '}
            {datasets.length > 0
              ? `still holds ${plural(datasets.length, 'dataset')}. Only an empty project can be deleted.`
              : 'is empty. Deleting it removes it for all its members.'}
          </Text>
        </FormDialog>
      )}
    </>
  );
}
