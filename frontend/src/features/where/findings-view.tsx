import { Button, Group, Text } from '@mantine/core';
import { IconArrowRight } from '@tabler/icons-react';

import { Empty } from '@/components/empty';
import { ExportMenu } from '@/components/export-menu';
import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import { plural } from '@/lib/format';
import { isPattern, useJsonParam } from '@/lib/url-state';

import { useAnalysis } from './analysis';
import { FindingRow } from './finding-row';
import styles from './findings.module.css';
import { scaleOf } from './interval-bar';
import { useMoves } from './navigation';
import { patternKey } from './patterns';
import { useExport, useFindings } from './queries';
import { RemeasureMenu, RemeasureNote, useRemeasuring } from './remeasure';
import { SubgroupPanel } from './subgroup-panel';
import classes from './where.module.css';

const HELP = `The clearest subgroups that are significant, in which every item matters, and that
  mostly hold different rows.`;

export function FindingsView() {
  const { search, measure } = useAnalysis();
  const { data, error, refetch } = useFindings();
  const [chosen] = useJsonParam('pattern', isPattern);
  const { change } = useMoves();
  const exportFindings = useExport('findings', {});
  const again = useRemeasuring(Boolean(data?.rows.length));
  if (error) return <Problem error={error} onRetry={refetch} />;
  if (!data) return <Loading label="Looking for findings" />;

  const { rows, verdict } = data;
  const selected = chosen ?? rows[0]?.pattern;
  const reference = measure.compares ? 0 : (search.overall[measure.name] ?? 0);
  const others = again.query.data ?? [];
  const scale = scaleOf([...rows, ...others], reference, measure);
  const seeAll = (
    <Button
      size="xs"
      variant={rows.length ? 'subtle' : 'default'}
      rightSection={<IconArrowRight size={14} />}
      onClick={() => change({ tab: 'subgroups' })}
    >
      See all {plural(search.patterns, 'subgroup')}
    </Button>
  );
  return (
    <div className={selected ? classes.split : undefined}>
      {rows.length ? (
        <Panel
          flush
          title={plural(rows.length, 'finding')}
          help={HELP}
          description={verdict}
          actions={
            <>
              <RemeasureMenu {...again} />
              <ExportMenu onExport={exportFindings} />
            </>
          }
        >
          <RemeasureNote {...again} />
          <ol aria-label="Findings" className={styles.list}>
            {rows.map((finding, at) => (
              <FindingRow
                key={patternKey(finding.pattern)}
                {...{ finding, reference, scale }}
                again={others[at]}
                otherName={again.other?.name}
                selected={patternKey(selected ?? {}) === patternKey(finding.pattern)}
              />
            ))}
          </ol>
          <Group justify="space-between" px="md" py="xs">
            <Text size="xs" c="dimmed">
              Bars are 95% intervals. The dashed line is{' '}
              {measure.compares ? 'no change' : `the overall ${measure.value(reference)}`}.
            </Text>
            {seeAll}
          </Group>
        </Panel>
      ) : (
        <Panel>
          <Empty
            title="Nothing stands out"
            hint={`${verdict.replace(/^Nothing stands out\. /, '')} A gap may still hide in a smaller
              subgroup, or take more rows to show.`}
          >
            {seeAll}
          </Empty>
        </Panel>
      )}
      {selected && <SubgroupPanel pattern={selected} />}
    </div>
  );
}
