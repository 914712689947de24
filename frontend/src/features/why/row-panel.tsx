import { ActionIcon, Badge, Button, Group, Paper, Tabs, Tooltip } from '@mantine/core';
import { IconArrowsDiagonal, IconArrowsDiagonalMinimize2, IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';

import { useFlagParam, useSetParams, useTextParam } from '@/lib/url-state';

import { NEW_ROW } from './selection';
import classes from './why.module.css';

interface Props {
  rows: (wide: boolean) => ReactNode;
  editor: ReactNode;
  changes: number;
}

/** Where the row comes from: the table, or the what-if editor. */
export function RowPanel({ rows, editor, changes }: Props) {
  const setParams = useSetParams();
  const [panel, setPanel] = useTextParam('panel');
  const [expanded, setExpanded] = useFlagParam('wide');
  const editing = panel === 'edit';
  const wide = expanded && !editing;
  const resize = wide ? 'Narrow the table' : 'Widen the table';
  return (
    <Paper withBorder className={classes.rowPanel} data-wide={wide || undefined}>
      <Tabs
        value={editing ? 'edit' : 'rows'}
        onChange={(tab) => setPanel(tab === 'edit' ? tab : null)}
      >
        <Group gap={4} px="xs" wrap="nowrap" className={classes.tabs}>
          <Tabs.List flex={1} mb={-1}>
            <Tabs.Tab value="rows" h={44}>
              Rows
            </Tabs.Tab>
            <Tabs.Tab value="edit" rightSection={changes > 0 && <Badge size="sm">{changes}</Badge>}>
              What if
            </Tabs.Tab>
          </Tabs.List>
          <Button
            size="compact-xs"
            variant="subtle"
            leftSection={<IconPlus size={14} />}
            onClick={() => setParams({ row: NEW_ROW, edits: null, panel: 'edit' }, { push: true })}
          >
            New row
          </Button>
          {!editing && (
            <Tooltip label={resize}>
              <ActionIcon
                variant="subtle"
                color="gray"
                aria-label={resize}
                onClick={() => setExpanded(!wide)}
              >
                {wide ? (
                  <IconArrowsDiagonalMinimize2 size={16} />
                ) : (
                  <IconArrowsDiagonal size={16} />
                )}
              </ActionIcon>
            </Tooltip>
          )}
        </Group>
        <Tabs.Panel value="rows">{rows(wide)}</Tabs.Panel>
        <Tabs.Panel value="edit">{editing && editor}</Tabs.Panel>
      </Tabs>
    </Paper>
  );
}
