import { Button, Group, Stack, Text } from '@mantine/core';

import { ConfusionMatrix } from '@/components/confusion-matrix';
import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { PatternChips } from '@/components/pattern-chips';
import { Problem } from '@/components/problem';
import { Stat } from '@/components/stat';
import type { Schema } from '@/lib/api';
import { formatCount, formatPercent } from '@/lib/format';

import { useAnalysis } from './analysis';
import { ChanceMark } from './chance-mark';
import { Contributions } from './contributions';
import { verdict } from './measure';
import { useMoves } from './navigation';
import { patternKey, patternLength, withoutItem, type Pattern } from './patterns';
import { useSubgroup } from './queries';
import { Corrections, Supersets } from './related-subgroups';
import { SaveSubgroup } from './save-subgroup';
import { Section } from './section';
import { couldBeChance, effectOf, formatInterval, formatQ, Q_HELP } from './significance';
import { SubgroupActions } from './subgroup-actions';
import { SubgroupTabs } from './subgroup-tabs';

export function SubgroupPanel({ pattern }: { pattern: Pattern }) {
  const { data, error, isPlaceholderData } = useSubgroup(pattern);
  const { go } = useMoves();
  return (
    <Panel
      title="Selected subgroup"
      actions={<SaveSubgroup subgroup={isPlaceholderData || error ? undefined : data} />}
    >
      {error ? (
        <Stack gap="sm" align="flex-start">
          <PatternChips pattern={pattern} />
          <Problem error={error} />
          <Button variant="default" onClick={() => go({ pattern: null, open: null })}>
            Select the first in the table
          </Button>
        </Stack>
      ) : data ? (
        // All of it, the items too, comes from one answer, so the last can stay until the next.
        <div aria-busy={isPlaceholderData}>
          <Details subgroup={data} />
        </div>
      ) : (
        <Loading />
      )}
    </Panel>
  );
}

function Details({ subgroup }: { subgroup: Schema<'SubgroupDetail'> }) {
  const { measure } = useAnalysis();
  const { select } = useMoves();
  const { pattern, divergence, confusion } = subgroup;
  const effect = effectOf(subgroup, measure);
  const widen = (attribute: string) => select(withoutItem(pattern, attribute));
  return (
    <Stack gap="sm">
      <PatternChips pattern={pattern} onRemove={patternLength(pattern) > 1 ? widen : undefined} />
      <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
        {subgroup.sentence}{' '}
        {subgroup.low !== null && (
          <Text span inherit c="dimmed">
            The 95% interval{measure.compares && ' of the change'} is{' '}
            {formatInterval(subgroup, measure)}.{' '}
          </Text>
        )}
        {couldBeChance(subgroup) && <ChanceMark q={subgroup.q}>Could be chance</ChanceMark>}
      </Text>
      <Group justify="space-between" gap="xs">
        <Stat
          label={measure.compares ? 'Change' : 'Divergence'}
          value={
            <>
              {measure.gap(effect)}{' '}
              <Text span size="sm" c="dimmed">
                {effect ? verdict(measure, effect) : ''}
              </Text>
            </>
          }
        />
        <Stat label="Support" value={formatPercent(subgroup.support)} />
        <Stat
          label="Based on"
          value={formatCount(subgroup.denominator)}
          help={`The rows of the subgroup that the ${measure.title} is measured on.`}
        />
        <Stat label="q" value={formatQ(subgroup.q)} help={Q_HELP} />
      </Group>
      <SubgroupActions pattern={pattern} />
      <SubgroupTabs pattern={pattern}>
        {divergence !== null && <Contributions subgroup={subgroup} />}
        {confusion && (
          <Section
            title="Confusion matrix"
            help="The subgroup's rows, by true and predicted class."
          >
            <ConfusionMatrix confusion={confusion} />
          </Section>
        )}
        <Stack key={patternKey(pattern)} gap="sm">
          <Supersets pattern={pattern} />
          <Corrections pattern={pattern} />
        </Stack>
      </SubgroupTabs>
    </Stack>
  );
}
