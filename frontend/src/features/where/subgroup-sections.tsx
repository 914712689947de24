import { Anchor, Group, Text, Title, UnstyledButton } from '@mantine/core';
import { useId, type ReactNode } from 'react';

import { DivergingBars } from '@/components/diverging-bars';
import { ExportMenu } from '@/components/export-menu';
import { Help } from '@/components/help';
import { Loading } from '@/components/loading';
import { PatternChips } from '@/components/pattern-chips';
import { Problem } from '@/components/problem';
import type { Schema } from '@/lib/api';
import { formatCount, formatItem, plural } from '@/lib/format';

import { useAnalysis } from './analysis';
import { useMoves } from './navigation';
import { plainQuery } from './pattern-query';
import { patternKey, patternLength, withItem, withoutItem, type Pattern } from './patterns';
import { useCorrectiveItems, useExport, usePatterns } from './queries';
import classes from './where.module.css';

const FEW = { offset: 0, limit: 5 };

interface SectionProps {
  title: string;
  help: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, help, action, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <Group gap={6} mih={30} mb={2}>
        <Title id={id} order={3} size="h4">
          {title}
        </Title>
        <Help>{help}</Help>
        <Group ml="auto">{action}</Group>
      </Group>
      {children}
    </section>
  );
}

export function Contributions({ subgroup }: { subgroup: Schema<'SubgroupDetail'> }) {
  const { measure } = useAnalysis();
  const exportShapley = useExport('shapley', { pattern: subgroup.pattern });
  const bars = subgroup.shapley
    .map(({ attribute, value, contribution }) => ({
      key: attribute,
      label: formatItem(attribute, value),
      value: contribution,
    }))
    .sort((a, b) => Math.abs(b.value ?? 0) - Math.abs(a.value ?? 0));
  // The panel is narrow, so the figures beside the bars need a large share of it.
  const values = bars.map(({ value }) => value ?? 0);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const room = (high - low || 1) * (low < 0 ? 0.75 : 0.5);
  return (
    <Section
      title="What each item contributes"
      help="Shapley values: each item's fair share of the divergence. They add up to it."
      action={<ExportMenu onExport={exportShapley} />}
    >
      <DivergingBars
        bars={bars}
        format={measure.size}
        labelWidth={low < 0 ? 140 : 175}
        range={[low < 0 ? low - room : 0, high + room]}
        name={`shapley-${measure.name}`}
        description="Shapley values"
      />
    </Section>
  );
}

interface RelatedProps<Row> {
  list: { data?: { total: number; rows: Row[] }; error: Error | null; refetch: () => unknown };
  none: string;
  /** The subgroup that a row leads to, and its figures. */
  describe: (row: Row) => { pattern: Pattern; gap: number | null; note: string };
  base: Pattern;
}

function Related<Row>({ list, none, describe, base }: RelatedProps<Row>) {
  const { measure } = useAnalysis();
  const { select } = useMoves();
  if (list.error) return <Problem error={list.error} onRetry={list.refetch} />;
  if (!list.data) return <Loading />;
  if (list.data.total === 0) {
    return (
      <Text size="sm" c="dimmed">
        {none}
      </Text>
    );
  }
  return list.data.rows.map(describe).map(({ pattern, gap, note }) => (
    <UnstyledButton
      key={patternKey(pattern)}
      className={classes.related}
      onClick={() => select(pattern)}
    >
      <span>+</span>
      <PatternChips pattern={Object.keys(base).reduce(withoutItem, pattern)} />
      <small>{note}</small>
      <b>{measure.gap(gap)}</b>
    </UnstyledButton>
  ));
}

export function Supersets({ pattern }: { pattern: Pattern }) {
  const { measure } = useAnalysis();
  const { listContaining } = useMoves();
  const longer = { containing: pattern, min_length: patternLength(pattern) + 1 };
  const list = usePatterns({ ...plainQuery(measure), ...longer }, FEW);
  const total = list.data?.total ?? 0;
  return (
    <Section
      title="Supersets"
      help="Narrower subgroups, with these items and more, and their divergence."
      action={
        total > 0 && (
          <Anchor component="button" size="xs" onClick={() => listContaining(pattern)}>
            List all {formatCount(total)} in the table
          </Anchor>
        )
      }
    >
      <Related
        list={list}
        base={pattern}
        none="No narrower subgroup was found at this support and length."
        describe={(row) => ({
          pattern: row.pattern,
          gap: row.divergence,
          note: plural(row.count, 'row'),
        })}
      />
    </Section>
  );
}

export function Corrections({ pattern }: { pattern: Pattern }) {
  const list = useCorrectiveItems(pattern, FEW);
  const exportItems = useExport('corrective', { pattern });
  const total = list.data?.total ?? 0;
  return (
    <Section
      title={
        total > FEW.limit
          ? `Corrective items (${FEW.limit} of ${formatCount(total)})`
          : 'Corrective items'
      }
      help="Items that bring the divergence nearer to zero when they are added."
      action={total > 0 && <ExportMenu onExport={exportItems} />}
    >
      <Related
        list={list}
        base={pattern}
        none="No item brings this divergence nearer to zero."
        describe={(row) => ({
          pattern: withItem(pattern, row),
          gap: row.after,
          note: 'brings it to',
        })}
      />
    </Section>
  );
}
