import { Button, Group, Popover, Select, Stack, Text } from '@mantine/core';
import { IconAdjustmentsHorizontal } from '@tabler/icons-react';

import { ThresholdControl } from '@/components/threshold-control';
import type { Schema } from '@/lib/api';
import { useWorkspace } from '@/lib/workspace';

import { AttributesButton } from './attributes-dialog';
import { capitalized, type Measure } from './measure';
import { useMoves } from './navigation';
import { aShare, atLeastOne, FieldLabel, NumberField } from './number-field';
import { OutcomeSelect, RankingControls } from './outcome-controls';
import { PositiveSelect, useClasses } from './positive-class';
import { ALGORITHMS, type SearchOptions } from './search-options';

interface Metrics {
  measure?: Measure;
  measures: Measure[];
}

interface Props extends Metrics {
  options: SearchOptions;
  hasPredictions: boolean;
  latest?: Schema<'Search'>;
}

export function SearchControls({ options, hasPredictions, latest, measure, measures }: Props) {
  const { dataset, model } = useWorkspace();
  const { change } = useMoves();
  const classes = useClasses(options);
  const positive = options.positive ?? dataset.positive ?? latest?.positive ?? null;
  return (
    <Group role="group" aria-label="Search settings" align="flex-start" gap="sm">
      <OutcomeSelect options={options} hasPredictions={hasPredictions} />
      {options.score === null ? (
        <>
          <MetricSelect measure={measure} measures={measures} />
          {classes.length > 0 && <PositiveSelect classes={classes} value={positive} />}
          <ThresholdControl dataset={dataset} model={model} />
        </>
      ) : (
        <RankingControls ranking={options.ranking} />
      )}
      <NumberField
        w={150}
        label="Minimum support"
        help="The smallest subgroup to look at, as a share of all rows. Lower finds more, and smaller, subgroups."
        hundredths="%"
        value={options.min_support}
        check={aShare}
        onCommit={(support) => change({ support })}
      />
      <Group gap="xs" ml="auto" mt={22}>
        <AttributesButton options={options} latest={latest} />
        <MoreOptions options={options} />
      </Group>
    </Group>
  );
}

function MetricSelect({ measure, measures }: Metrics) {
  const { change } = useMoves();
  return (
    <Select
      w={230}
      label={<FieldLabel label="Metric" help={measure?.description} />}
      aria-label="Metric"
      data={measures.map(({ name, title }) => ({ value: name, label: capitalized(title) }))}
      value={measure?.name ?? null}
      disabled={!measure}
      allowDeselect={false}
      maxDropdownHeight={520}
      comboboxProps={{ width: 440, position: 'bottom-start', shadow: 'md' }}
      renderOption={({ option, checked }) => (
        <div>
          <Text size="sm" fw={checked ? 700 : 500}>
            {option.label}
          </Text>
          <Text size="xs" opacity={0.75}>
            {measures.find(({ name }) => name === option.value)?.description}
          </Text>
        </div>
      )}
      onChange={(metric) =>
        // Rates share one unit, so a pruning threshold carries over only among them.
        change({ metric, sort: null, above: null, ...(!measure?.isRate && { prune: null }) })
      }
    />
  );
}

function MoreOptions({ options }: { options: SearchOptions }) {
  const { dataset, model } = useWorkspace();
  const { change } = useMoves();
  const inside = { comboboxProps: { withinPortal: false }, allowDeselect: false };
  return (
    // It closes on release, so that a field in it first loses focus and keeps what was typed.
    <Popover
      clickOutsideEvents={['mouseup', 'touchend']}
      position="bottom-end"
      width={300}
      shadow="md"
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <Button variant="default" leftSection={<IconAdjustmentsHorizontal size={16} />}>
          More
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <NumberField
            label="Maximum length"
            placeholder="Any number of items"
            whole
            value={options.max_length}
            check={atLeastOne}
            onCommit={(length) => change({ length })}
          />
          {model && options.score === null && model.explain_rows < dataset.rows && (
            <Select
              {...inside}
              label="Rows"
              description="A model looks better than it is on the rows that it was trained on."
              data={[
                { value: 'explain', label: 'Held-out rows' },
                { value: 'all', label: 'All rows' },
              ]}
              value={options.subset}
              onChange={(rows) => change({ rows: rows === 'all' ? rows : null })}
            />
          )}
          <Select
            {...inside}
            label="Algorithm"
            description="All three find the same subgroups."
            data={ALGORITHMS}
            value={options.algorithm}
            onChange={(algorithm) => change({ algorithm })}
          />
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
