import { Badge, Table, Text } from '@mantine/core';

import { Paged } from '@/components/paged';
import { Panel } from '@/components/panel';
import { PatternChips } from '@/components/pattern-chips';
import type { Schema } from '@/lib/api';
import { formatCount, formatPercent } from '@/lib/format';
import { usePalette } from '@/lib/palette';

import classes from './fairness.module.css';
import { between, formatRatio, signedPoints } from './figures';

type Group = Schema<'FairnessGroup'>;

const VERDICTS = {
  higher: { label: 'Higher', color: 'orange' },
  lower: { label: 'Lower', color: 'blue' },
  unclear: { label: 'Could be chance', color: 'gray' },
  too_small: { label: 'Too small to judge', color: 'gray' },
} as const;

export function GroupTable({
  criterion,
  small,
}: {
  criterion: Schema<'Criterion'>;
  small: number;
}) {
  const { title, measure, overall, groups } = criterion;
  return (
    <Panel
      flush
      title={`${title}, group by group`}
      description={`The ${measure} is ${formatPercent(overall)} overall (dashed line). Each group is compared with all other rows, with 95% intervals.`}
      help={`A group is higher or lower if an exact test says so, allowing for the number of groups. Otherwise it is too small to judge if its rate, or that of the other rows, rests on fewer than ${small} rows.`}
    >
      <Paged items={groups} size={50}>
        {(page) => (
          <Table.ScrollContainer minWidth={900} type="native">
            <Table aria-label={title} horizontalSpacing="md" className={classes.table}>
              <Table.Thead>
                <Table.Tr>
                  <Table.Th>Group</Table.Th>
                  <Table.Th ta="right">Based on</Table.Th>
                  <Table.Th ta="right">Rate</Table.Th>
                  <Table.Th w="26%">
                    <div className={classes.scale} aria-label="Rate and its interval">
                      <span>0%</span>
                      <span>50%</span>
                      <span>100%</span>
                    </div>
                  </Table.Th>
                  <Table.Th ta="right">Gap (pp)</Table.Th>
                  <Table.Th ta="right">Ratio</Table.Th>
                  <Table.Th>Verdict</Table.Th>
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {page.map((group) => (
                  <Line key={JSON.stringify(group.pattern)} group={group} overall={overall} />
                ))}
              </Table.Tbody>
            </Table>
          </Table.ScrollContainer>
        )}
      </Paged>
    </Panel>
  );
}

function Line({ group, overall }: { group: Group; overall: number | null }) {
  const palette = usePalette();
  const { rate, low, high, verdict } = group;
  const { label, color } = VERDICTS[verdict];
  const ink = { higher: palette.positive, lower: palette.negative }[verdict as string];
  const at = (share: number) => `${share * 100}%`;
  const small = verdict === 'too_small';
  return (
    <Table.Tr data-small={small || undefined}>
      <Table.Td>
        <PatternChips pattern={group.pattern} />
      </Table.Td>
      <Cell
        value={formatCount(group.denominator)}
        note={group.count === group.denominator ? '' : `of ${formatCount(group.count)}`}
      />
      <Cell value={formatPercent(rate)} note={between(low, high, formatPercent)} />
      <Table.Td py={0}>
        <svg className={classes.interval} color={ink ?? palette.neutral} aria-hidden>
          <line x1="0" x2="100%" y1="50%" y2="50%" stroke={palette.grid} />
          {overall !== null && (
            <line x1={at(overall)} x2={at(overall)} y2="100%" className={classes.overall} />
          )}
          {rate !== null && low !== null && high !== null && (
            <>
              <line x1={at(low)} x2={at(high)} y1="50%" y2="50%" className={classes.range} />
              <circle
                cx={at(rate)}
                cy="50%"
                r={4.5}
                fill={small ? palette.surface : 'currentColor'}
              />
            </>
          )}
        </svg>
      </Table.Td>
      <Cell
        value={signedPoints(group.gap)}
        note={between(group.gap_low, group.gap_high, signedPoints)}
      />
      <Cell
        value={formatRatio(group.ratio)}
        note={between(group.ratio_low, group.ratio_high, formatRatio)}
      />
      <Table.Td>
        <Badge color={color} variant={small ? 'default' : 'light'} miw="max-content">
          {group.count === 0 ? 'No rows' : label}
        </Badge>
      </Table.Td>
    </Table.Tr>
  );
}

function Cell({ value, note }: { value: string; note: string }) {
  return (
    <Table.Td className={classes.figure}>
      {value}{' '}
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </Table.Td>
  );
}
