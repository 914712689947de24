import { Button, Checkbox, Divider, Group, Stack, Text } from '@mantine/core';
import { useMemo } from 'react';

import { ExportMenu } from '@/components/export-menu';
import { Loading } from '@/components/loading';
import { Problem } from '@/components/problem';
import type { Schema } from '@/lib/api';
import { formatItem } from '@/lib/format';
import { useNumberParam, useTextParam } from '@/lib/url-state';

import { useAnalysis } from './analysis';
import { LatticeGraph } from './lattice-graph';
import { letterOf, lettersOf, MOST_WHOLE, toggled } from './lattice-layout';
import { NodeShape } from './lattice-node';
import classes from './lattice.module.css';
import { subgroupFacts } from './measure';
import { useMoves } from './navigation';
import { notNegative, NumberField } from './number-field';
import type { Pattern } from './patterns';
import { useExport, useLattice } from './queries';

const LEGEND = [
  { corrective: false, beyond: 1, text: 'T or more above overall' },
  { corrective: false, beyond: -1, text: 'T or more below overall' },
  {
    corrective: true,
    beyond: 0,
    text: 'Corrective: nearer to zero than without one of its items (dashed line)',
  },
];

export function LatticeView({ pattern }: { pattern: Pattern }) {
  const { data, error, refetch } = useLattice(pattern);
  if (error) return <Problem error={error} onRetry={refetch} />;
  return data ? (
    <Lattice pattern={pattern} lattice={data} />
  ) : (
    <Loading label="Loading the lattice" />
  );
}

function Lattice({ pattern, lattice }: { pattern: Pattern; lattice: Schema<'Lattice'> }) {
  const { measure } = useAnalysis();
  const { select } = useMoves();
  const [named, setFocus] = useTextParam('node');
  const [above, setAbove] = useNumberParam('above');
  const exportLattice = useExport('lattice', { pattern });
  const subsets = useMemo(
    () =>
      new Map(lattice.nodes.map((node) => [lettersOf(node.pattern, Object.keys(pattern)), node])),
    [lattice, pattern],
  );
  const items = Object.entries(pattern);
  const focus =
    named !== null && subsets.has(named) ? named : lettersOf(pattern, Object.keys(pattern));
  const node = subsets.get(focus) as Schema<'LatticeNode'>;
  const largest = lattice.nodes.reduce(
    (most, one) => Math.max(most, Math.abs(one.divergence ?? 0)),
    0,
  );
  const usual = Number((largest * 0.75).toPrecision(2));

  return (
    <div className={classes.view}>
      <LatticeGraph
        {...{ lattice, subsets, focus }}
        items={items.length}
        threshold={above ?? usual}
        onFocus={setFocus}
      />
      <Stack gap="sm" className={classes.side}>
        <Text size="sm" c="dimmed">
          {items.length > MOST_WHOLE
            ? 'The subsets within two items of the one in focus'
            : 'Every subset of the items'}
          , one more item at each level. Click a node, or tick items, to move.
        </Text>
        <Stack role="group" aria-label="Items in focus" gap={8}>
          {items.map(([attribute, value], index) => {
            const letter = letterOf(index);
            const other = toggled(focus, letter);
            return (
              <Group
                key={attribute}
                justify="space-between"
                wrap="nowrap"
                gap="xs"
                align="flex-start"
              >
                <Checkbox
                  size="xs"
                  checked={focus.includes(letter)}
                  onChange={() => setFocus(other)}
                  label={
                    <>
                      <b>{letter}</b> {formatItem(attribute, value)}
                    </>
                  }
                />
                <Text size="xs" c="dimmed" flex="none">
                  {focus.includes(letter) ? 'without' : 'with'}:{' '}
                  {measure.gap(subsets.get(other)?.divergence)}
                </Text>
              </Group>
            );
          })}
        </Stack>
        <div role="status" aria-label="In focus">
          {subgroupFacts(node, measure).map((fact) => (
            <Text key={fact} size="sm" fw={500}>
              {fact}
            </Text>
          ))}
        </div>
        <Group gap="xs">
          <Button size="xs" disabled={!focus} onClick={() => select(node.pattern)}>
            Select this subgroup
          </Button>
          <ExportMenu onExport={exportLattice} />
        </Group>
        <Divider />
        <NumberField
          live
          size="xs"
          label="Highlight from T"
          hundredths={measure.isRate ? 'pp' : undefined}
          value={above ?? usual}
          check={notNegative}
          onCommit={setAbove}
        />
        {LEGEND.map(({ text, ...look }) => (
          <Group key={text} gap="xs" wrap="nowrap" pl={2}>
            <NodeShape width={30} height={18} {...look} />
            <Text size="xs" flex={1}>
              {text}
            </Text>
          </Group>
        ))}
      </Stack>
    </div>
  );
}
