import { Button, Divider, Group, Stack, Text } from '@mantine/core';

import { ConfusionMatrix } from '@/components/confusion-matrix';
import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { PatternChips } from '@/components/pattern-chips';
import { Problem } from '@/components/problem';
import { Stat } from '@/components/stat';
import type { Schema } from '@/lib/api';
import { formatCount, formatPercent } from '@/lib/format';

import { useAnalysis } from './analysis';
import { Contributions } from './contributions';
import { formatT, verdict } from './measure';
import { useMoves } from './navigation';
import { T_HELP } from './pattern-columns';
import { patternKey, patternLength, withoutItem, type Pattern } from './patterns';
import { useSubgroup } from './queries';
import { Corrections, Supersets } from './related-subgroups';
import { Section } from './section';
import { SubgroupActions } from './subgroup-actions';

export function SubgroupPanel({ pattern }: { pattern: Pattern }) {
  const { data, error, isPlaceholderData } = useSubgroup(pattern);
  const { go } = useMoves();
  return (
    <Panel title="Selected subgroup">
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
  const widen = (attribute: string) => select(withoutItem(pattern, attribute));
  return (
    <Stack gap="sm">
      <PatternChips pattern={pattern} onRemove={patternLength(pattern) > 1 ? widen : undefined} />
      <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
        {subgroup.sentence}
      </Text>
      <Group justify="space-between" gap="xs">
        <Stat
          label="Divergence"
          value={
            <>
              {measure.gap(divergence)}{' '}
              <Text span size="sm" c="dimmed">
                {divergence ? verdict(measure, divergence) : ''}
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
        <Stat label="t" value={formatT(subgroup.t)} help={T_HELP} />
      </Group>
      <SubgroupActions pattern={pattern} />
      <Divider />
      {divergence !== null && <Contributions subgroup={subgroup} />}
      {confusion && (
        <Section title="Confusion matrix" help="The subgroup's rows, by true and predicted class.">
          <ConfusionMatrix confusion={confusion} />
        </Section>
      )}
      <Stack key={patternKey(pattern)} gap="sm">
        <Supersets pattern={pattern} />
        <Corrections pattern={pattern} />
      </Stack>
    </Stack>
  );
}
