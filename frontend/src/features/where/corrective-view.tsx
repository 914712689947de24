import type { DataTableColumn } from 'mantine-datatable';

import { Empty } from '@/components/empty';
import { ExportMenu } from '@/components/export-menu';
import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { PatternChips } from '@/components/pattern-chips';
import { Problem } from '@/components/problem';
import type { Schema } from '@/lib/api';
import { plural } from '@/lib/format';
import { isPattern, useJsonParam } from '@/lib/url-state';

import { useAnalysis } from './analysis';
import { formatT } from './measure';
import { useMoves } from './navigation';
import { PagedTable } from './paged-table';
import { pageAt, usePageNumber } from './pattern-query';
import { patternKey, withItem } from './patterns';
import { useCorrectiveItems, useExport } from './queries';
import { SubgroupPanel } from './subgroup-panel';
import classes from './where.module.css';

type Row = Schema<'CorrectiveItem'>;

const corrected = (row: Row) => withItem(row.pattern, row);
const keyOf = (row: Row) => patternKey(row.pattern) + row.attribute + row.value;

export function CorrectiveView() {
  const { measure } = useAnalysis();
  const { select } = useMoves();
  const { data, error, refetch, isPlaceholderData } = useCorrectiveItems(
    null,
    pageAt(usePageNumber()),
  );
  const [chosen] = useJsonParam('pattern', isPattern);
  const exportItems = useExport('corrective', {});
  if (error) return <Problem error={error} onRetry={refetch} />;
  if (!data) return <Loading label="Finding corrective items" />;

  const selected = chosen ?? (data.rows[0] && corrected(data.rows[0]));
  const selectedRow = data.rows.find(
    (row) => selected && patternKey(corrected(row)) === patternKey(selected),
  );
  const number = { textAlign: 'right', noWrap: true } as const;
  const columns: DataTableColumn<Row>[] = [
    {
      accessor: 'pattern',
      title: 'Subgroup',
      render: (row) => <PatternChips pattern={row.pattern} />,
    },
    {
      accessor: 'value',
      title: 'Added item',
      width: 190,
      render: (row) => <PatternChips pattern={withItem({}, row)} />,
    },
    { ...number, accessor: 'before', render: (row) => measure.gap(row.before) },
    { ...number, accessor: 'after', render: (row) => measure.gap(row.after) },
    { ...number, accessor: 'factor', render: (row) => <b>{measure.size(row.factor)}</b> },
    { ...number, accessor: 't', title: 't', render: (row) => formatT(row.t) },
  ];
  return (
    <div className={classes.split}>
      <Panel
        flush
        title={plural(data.total, 'corrective item')}
        description="Adding the item brings the subgroup's divergence nearer to zero. The factor says by how much, and t how clearly."
        actions={<ExportMenu onExport={exportItems} />}
      >
        {data.total === 0 ? (
          <Empty
            title="No item corrects a subgroup"
            hint="A lower minimum support may find some."
          />
        ) : (
          <PagedTable
            label="Corrective items"
            rows={data.rows}
            total={data.total}
            stale={isPlaceholderData}
            columns={columns}
            keyOf={keyOf}
            selected={selectedRow ? keyOf(selectedRow) : null}
            onSelect={(row) => select(corrected(row))}
          />
        )}
      </Panel>
      {selected && <SubgroupPanel pattern={selected} />}
    </div>
  );
}
