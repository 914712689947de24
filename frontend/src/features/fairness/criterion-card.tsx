import { Badge, Group, Stack, Text, UnstyledButton } from '@mantine/core';

import type { Schema } from '@/lib/api';
import { formatPattern, plural } from '@/lib/format';

import classes from './fairness.module.css';
import { between, formatRatio, points } from './figures';

interface Props {
  criterion: Schema<'Criterion'>;
  selected: boolean;
  onSelect: () => void;
}

/** How far apart the groups are on one criterion. A click lists them. */
export function CriterionCard({ criterion, selected, onSelect }: Props) {
  const { title, description, groups, spread, spread_of_all } = criterion;
  const differing = groups.filter(({ verdict }) => verdict === 'higher' || verdict === 'lower');
  const small = (spread_of_all?.groups ?? 0) - (spread?.groups ?? 0);
  return (
    <UnstyledButton className={classes.card} aria-pressed={selected} onClick={onSelect}>
      <Stack gap={10} h="100%">
        <div>
          <Group justify="space-between" gap="xs">
            <Text fw={600}>{title}</Text>
            {differing.length > 0 ? (
              <Badge color="orange">
                {plural(differing.length, 'group differs', 'groups differ')}
              </Badge>
            ) : (
              <Badge color="gray">{spread ? 'No clear gap' : 'Too small to judge'}</Badge>
            )}
          </Group>
          <Text size="xs" c="dimmed" mt={2}>
            {description}
          </Text>
        </div>
        {spread ? (
          <>
            <Group gap={40}>
              <Figure
                label="Largest gap"
                value={`${points(spread.gap)} pp`}
                interval={between(spread.gap_low, spread.gap_high, points)}
              />
              <Figure
                label="Ratio, lowest to highest"
                value={formatRatio(spread.ratio)}
                interval={between(spread.ratio_low, spread.ratio_high, formatRatio)}
              />
            </Group>
            <Text size="xs" className={classes.ends}>
              <span>Highest</span>
              {formatPattern(spread.highest)}
              <span>Lowest</span>
              {formatPattern(spread.lowest)}
            </Text>
          </>
        ) : (
          <Text size="sm">Fewer than two groups are large enough to compare.</Text>
        )}
        {spread_of_all && small > 0 && (
          <Text size="xs" c="dimmed" mt="auto">
            With {spread ? plural(small, 'small group') : 'the small groups'}: gap{' '}
            {points(spread_of_all.gap)} pp, ratio {formatRatio(spread_of_all.ratio)}
          </Text>
        )}
      </Stack>
    </UnstyledButton>
  );
}

function Figure({ label, value, interval }: Record<'label' | 'value' | 'interval', string>) {
  return (
    <div>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text fz={24} fw={600} lh={1.25}>
        {value}
      </Text>
      <Text size="xs" c="dimmed">
        {interval}
      </Text>
    </div>
  );
}
