import { Group, Select, Text } from '@mantine/core';

import { ThresholdControl } from '@/components/threshold-control';
import type { Schema } from '@/lib/api';
import { useWorkspace } from '@/lib/workspace';

import { AttributesButton } from './attributes-dialog';
import { BaselineSelect } from './baseline-select';
import { capitalized, type Measure } from './measure';
import { MoreOptions } from './more-options';
import { NO_ITEMS, useMoves } from './navigation';
import { aShare, FieldLabel, NumberField } from './number-field';
import { OutcomeSelect, RankingControls } from './outcome-controls';
import { PositiveSelect, useClasses } from './positive-class';
import type { SearchOptions } from './search-options';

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
          <BaselineSelect options={options} />
          <MetricSelect measure={measure} measures={measures} cutBy={options.cut_by} />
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
        <AttributesButton options={options} latest={latest} metric={measure?.name} />
        <MoreOptions options={options} />
      </Group>
    </Group>
  );
}

function MetricSelect({ measure, measures, cutBy }: Metrics & { cutBy: string | null }) {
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
        change({
          metric,
          sort: null,
          above: null,
          ...(!measure?.isRate && { prune: null }),
          ...(cutBy && { ...NO_ITEMS, cuts: metric }),
        })
      }
    />
  );
}
