import { Divider, Group, Select, Text, Tooltip } from '@mantine/core';
import {
  IconBookmark,
  IconBulb,
  IconChartBar,
  IconMapSearch,
  IconScale,
  IconTable,
} from '@tabler/icons-react';
import { NavLink } from 'react-router';

import { useTextParam } from '@/lib/url-state';
import { datasetPath, PREDICTION_COLUMN, useWorkspace, type Tab } from '@/lib/workspace';

import { DatasetTitle } from './dataset-title';
import classes from './shell.module.css';

const TABS = [
  { tab: '', label: 'Data', Icon: IconTable, hint: 'Columns, rows and models' },
  { tab: 'where', label: 'Where', Icon: IconMapSearch, hint: 'Subgroups that fare differently' },
  { tab: 'why', label: 'Why', Icon: IconBulb, hint: 'The reasons for one prediction' },
  { tab: 'fairness', label: 'Fairness', Icon: IconScale, hint: 'Gaps between sensitive groups' },
  { tab: 'model', label: 'Model', Icon: IconChartBar, hint: 'What the model relies on overall' },
  { tab: 'saved', label: 'Saved', Icon: IconBookmark, hint: 'Findings kept with a note' },
] as const;

export function DatasetNavigation({ tab: current }: { tab: Tab }) {
  const { dataset, models, model } = useWorkspace();
  const [choice, setChoice] = useTextParam('model');
  const { prediction } = dataset.setup;
  const sources = models.map(({ id, name }) => ({ value: String(id), label: name }));
  if (prediction != null && (current === 'where' || current === 'fairness')) {
    sources.unshift({ value: PREDICTION_COLUMN, label: `Column: ${prediction}` });
  }
  return (
    <Group gap="md" wrap="nowrap">
      <Divider orientation="vertical" my={14} />
      <DatasetTitle />
      <Group component="nav" aria-label="Views" gap={0} wrap="nowrap" flex="1 0 auto">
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
      {current !== '' && current !== 'saved' && sources.length > 0 && (
        <Group gap="xs" wrap="nowrap" flex="none">
          <Text component="label" htmlFor="source" size="xs" c="dimmed" flex="none">
            Predictions from
          </Text>
          <Select
            id="source"
            size="xs"
            w={{ base: 170, xl: 220 }}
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
