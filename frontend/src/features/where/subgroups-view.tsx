import { Button, Group } from '@mantine/core';
import { useState } from 'react';

import { Empty } from '@/components/empty';
import { ExportMenu } from '@/components/export-menu';
import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import { formatCount, plural } from '@/lib/format';
import { isPattern, useJsonParam } from '@/lib/url-state';

import { useAnalysis } from './analysis';
import { ColumnChoice } from './column-choice';
import { NO_FILTERS, useMoves } from './navigation';
import { PatternFilters } from './pattern-filters';
import { pageAt, usePatternQuery } from './pattern-query';
import { PatternScatter } from './pattern-scatter';
import { PatternTable } from './pattern-table';
import { useExport, usePatterns } from './queries';
import { SubgroupPanel } from './subgroup-panel';
import classes from './where.module.css';

export function SubgroupsView() {
  const { search } = useAnalysis();
  const query = usePatternQuery();
  const first = usePatterns(query, pageAt(1));
  const [chosen] = useJsonParam('pattern', isPattern);
  const [hovered, setHovered] = useState<string | null>(null);
  const { change } = useMoves();
  const exportPatterns = useExport('patterns', { query });
  const selected = chosen ?? first.data?.rows[0]?.pattern ?? null;
  const total = first.data?.total;
  const link = { query, selected, hovered, onHover: setHovered };

  function body() {
    if (first.error) return <Problem error={first.error} onRetry={first.refetch} />;
    if (total === undefined) return <Loading label="Loading subgroups" />;
    if (total === 0) {
      return (
        <Empty title="No subgroup passes these filters">
          <Button variant="default" onClick={() => change(NO_FILTERS)}>
            Clear the filters
          </Button>
        </Empty>
      );
    }
    return (
      <>
        <PatternScatter {...link} total={total} />
        <PatternTable {...link} chosen={chosen} />
      </>
    );
  }

  const part = total === undefined || total === search.patterns ? '' : `${formatCount(total)} of `;
  return (
    <div className={classes.split}>
      <Panel
        flush
        title={part + plural(search.patterns, 'subgroup')}
        help="Every combination of values that enough rows share. Its divergence is how far its metric lies from that of all rows."
        actions={
          <Group gap="xs">
            <ColumnChoice also={query.also} />
            <ExportMenu onExport={exportPatterns} />
          </Group>
        }
      >
        <PatternFilters query={query} />
        {body()}
      </Panel>
      {selected && <SubgroupPanel pattern={selected} />}
    </div>
  );
}
