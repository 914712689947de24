import { Anchor, Badge, Group, SegmentedControl, Stack, Text } from '@mantine/core';
import { skipToken, useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';

import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { PatternChips } from '@/components/pattern-chips';
import { api, unwrap, type Schema } from '@/lib/api';
import { formatCount, formatNumber, formatPattern, formatPercent } from '@/lib/format';
import { useNeededJob } from '@/lib/jobs';
import { inDataset } from '@/lib/queries';
import { useTextParam } from '@/lib/url-state';
import { datasetPath, useWorkspace } from '@/lib/workspace';

const SUPPORT = 0.05;
// Past this many columns, a search of three items is too slow to start unasked.
const WIDE = 40;
const ERRORS = { value: 'error', label: 'Errors' };
const RATES = [
  ERRORS,
  { value: 'fpr', label: 'False positives' },
  { value: 'fnr', label: 'False negatives' },
];

interface Props {
  model: Schema<'Model'>;
  position: number;
  subset: Schema<'RowQuery'>['subset'];
}

/** The subgroups of this row in which the model does significantly worse or better. */
export function RowSubgroups({ model, position, subset }: Props) {
  const { dataset } = useWorkspace();
  const [chosen, setMetric] = useTextParam('metric');
  const isRate = model.task === 'classification';
  const offered = isRate && dataset.positive !== null ? RATES : [];
  const metric = offered.find(({ value }) => value === chosen)?.value ?? (isRate ? 'error' : 'mae');
  const length = dataset.columns.length > WIDE ? 2 : 3;
  const body = { model_id: model.id, subset, min_support: SUPPORT, max_length: length };
  const job = useNeededJob(['search', dataset.id, body, dataset.setup, model], () =>
    unwrap(api.POST('/api/datasets/{dataset_id}/searches', { ...inDataset(dataset.id), body })),
  );
  const id = job.result?.search_id;
  const { data, error } = useQuery({
    queryKey: ['row-subgroups', id, metric, position],
    queryFn: id
      ? ({ signal }) =>
          unwrap(
            api.POST('/api/searches/{search_id}/row-subgroups', {
              params: { path: { search_id: id } },
              body: { metric, row: position },
              signal,
            }),
          )
      : skipToken,
  });
  const value = isRate ? formatPercent : formatNumber;
  const rows = subset === 'all' ? subset : null;
  const where = { model: model.id, metric, support: SUPPORT, length, rows };

  function content() {
    const failure = job.cancelled ? 'The search was cancelled.' : (job.error ?? error)?.message;
    if (!failure && !data) return <Loading label="Finding subgroups" />;
    if (failure || !data?.subgroups.length) {
      return (
        <Text size="sm" c="dimmed">
          {failure ?? `In none of this row's subgroups does the ${data?.title} clearly differ.`}
        </Text>
      );
    }
    return (
      <Stack component="ul" gap="xs" m={0} p={0}>
        {data.subgroups.map(({ pattern, rate, divergence, denominator }) => {
          const worse = (divergence ?? 0) > 0;
          return (
            <Group component="li" key={JSON.stringify(pattern)} gap="sm">
              <Badge color={worse ? 'orange' : 'blue'} w={58}>
                {worse ? 'Worse' : 'Better'}
              </Badge>
              <PatternChips pattern={pattern} />
              <Text size="sm" c="dimmed" ml="auto">
                <Text span inherit fw={600} c="var(--mantine-color-text)">
                  {value(rate)}
                </Text>{' '}
                of {formatCount(denominator)} rows
              </Text>
              <Anchor
                component={Link}
                size="sm"
                aria-label={`Open ${formatPattern(pattern)} in Where`}
                to={datasetPath(dataset.id, 'where', {
                  ...where,
                  pattern: JSON.stringify(pattern),
                })}
              >
                Open
              </Anchor>
            </Group>
          );
        })}
      </Stack>
    );
  }

  return (
    <Panel
      title="How the model does on rows like this"
      description={data && `Overall, the ${data.title} is ${value(data.overall)}.`}
      help={`The clearest of this row's subgroups whose gap is beyond chance, among those with up to ${length} items and ${formatPercent(SUPPORT, 0)} of the rows.`}
      actions={
        offered.length > 0 && (
          <SegmentedControl size="xs" data={offered} value={metric} onChange={setMetric} />
        )
      }
    >
      {content()}
    </Panel>
  );
}
