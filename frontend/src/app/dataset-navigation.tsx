import { Divider, Group, Select, Text, Tooltip } from '@mantine/core';
import { IconBulb, IconChartBar, IconMapSearch, IconTable } from '@tabler/icons-react';
import { NavLink } from 'react-router';

import { useTextParam } from '@/lib/url-state';
import { datasetPath, PREDICTION_COLUMN, useWorkspace, type Tab } from '@/lib/workspace';

import classes from './shell.module.css';

const TABS = [
  { tab: '', label: 'Data', Icon: IconTable, hint: 'Columns, rows and models' },
  { tab: 'where', label: 'Where', Icon: IconMapSearch, hint: 'Subgroups that fare differently' },
  { tab: 'why', label: 'Why', Icon: IconBulb, hint: 'The reasons for one prediction' },
  { tab: 'model', label: 'Model', Icon: IconChartBar, hint: 'What the model relies on overall' },
] as const;

export function DatasetNavigation({ tab: current }: { tab: Tab }) {
  const { dataset, models, model } = useWorkspace();
  const [choice, setChoice] = useTextParam('model');
  const { prediction } = dataset.setup;
  const sources = models.map(({ id, name }) => ({ value: String(id), label: name }));
  if (prediction != null && current === 'where') {
    sources.unshift({ value: PREDICTION_COLUMN, label: `Column: ${prediction}` });
  }
  return (
    <Group gap="md" wrap="nowrap">
      <Divider orientation="vertical" my={14} />
      <Text size="sm" fw={600} truncate maw={260} title={dataset.name}>
        {dataset.name}
      </Text>
      <Group component="nav" aria-label="Views" gap={0} wrap="nowrap" flex={1}>
        {TABS.map(({ tab, label, Icon, hint }) => (
          <Tooltip key={tab} label={hint} openDelay={600}>
            <NavLink
              end
              to={datasetPath(dataset.id, tab, { model: choice })}
              className={classes.tab}
            >
              <Icon size={17} aria-hidden />
              {label}
            </NavLink>
          </Tooltip>
        ))}
      </Group>
      {current !== '' && sources.length > 0 && (
        <Group gap="xs" wrap="nowrap">
          <Text component="label" htmlFor="source" size="xs" c="dimmed" flex="none">
            Predictions from
          </Text>
          <Select
            id="source"
            size="xs"
            w={200}
            data={sources}
            allowDeselect={false}
            value={model ? String(model.id) : PREDICTION_COLUMN}
            onChange={(value) => setChoice(value, { push: true })}
          />
        </Group>
      )}
    </Group>
  );
}
