import { Anchor, Text, UnstyledButton } from '@mantine/core';

import { ExportMenu } from '@/components/export-menu';
import { Loading } from '@/components/loading';
import { PatternChips } from '@/components/pattern-chips';
import { Problem } from '@/components/problem';
import { formatCount, plural } from '@/lib/format';

import { useAnalysis } from './analysis';
import { useMoves } from './navigation';
import { plainQuery } from './pattern-query';
import { patternKey, patternLength, withItem, withoutItem, type Pattern } from './patterns';
import { useCorrectiveItems, useExport, usePatterns } from './queries';
import { Section } from './section';
import classes from './where.module.css';

const FEW = { offset: 0, limit: 5 };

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
          <Anchor
            component="button"
            size="xs"
            onClick={() => listContaining(pattern, { shortest: longer.min_length })}
          >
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
        none="No corrective item was found at this support and length."
        describe={(row) => ({
          pattern: withItem(pattern, row),
          gap: row.after,
          note: 'brings it to',
        })}
      />
    </Section>
  );
}
