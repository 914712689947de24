import { Stack, Table, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';

import { JobProgress } from '@/components/job-progress';
import { Loading } from '@/components/loading';
import { Notes } from '@/components/notes';
import { PatternChips } from '@/components/pattern-chips';
import { Problem } from '@/components/problem';
import { api, unwrap, type Schema } from '@/lib/api';
import { formatCount, formatPercent } from '@/lib/format';
import { useNeededJob } from '@/lib/jobs';

import { useAnalysis } from './analysis';
import { patternKey, type Pattern } from './patterns';
import { Pushes } from './pushes';
import { Section } from './section';

const RULES_HERE = 4;
const RULES_ELSEWHERE = 2;

/** What drives a subgroup's mistakes, beside what drives the same mistakes elsewhere. */
export function WhyHere({ pattern }: { pattern: Pattern }) {
  const { search, measure } = useAnalysis();
  const hasModel = search.options.model_id != null;
  const request = {
    params: { path: { search_id: search.id } },
    body: { metric: measure.name, pattern },
  };
  const job = useNeededJob(
    ['why-here', request],
    () => unwrap(api.POST('/api/searches/{search_id}/why-here-jobs', request)),
    hasModel,
  );
  const { data, error, refetch } = useQuery({
    queryKey: ['why-here', request, job.result?.id],
    queryFn: ({ signal }) =>
      unwrap(api.POST('/api/searches/{search_id}/why-here', { ...request, signal })),
    enabled: job.result !== undefined,
  });

  if (!hasModel) {
    return (
      <Text size="sm" c="dimmed">
        Explaining mistakes takes a model that can be asked about other rows, and these figures come
        from a column. Add or train a model under Data, then choose it under “Predictions from”.
      </Text>
    );
  }
  if (!job.result) return <JobProgress state={job} label="Explaining mistakes" />;
  if (error) return <Problem error={error} onRetry={refetch} />;
  if (!data) return <Loading />;
  return (
    <Stack gap="sm">
      <Text size="sm" fw={600} style={{ overflowWrap: 'anywhere' }}>
        {data.sentence}
      </Text>
      <Notes notes={data.notes} />
      {data.inside.explained > 0 && (
        <>
          <Pushes answer={data} />
          <Rules answer={data} />
          <Text size="xs" c="dimmed">
            From {sampled(data.inside)} {data.kind} here, and {sampled(data.outside)} in the other
            rows.
          </Text>
        </>
      )}
    </Stack>
  );
}

function sampled({ explained, mistakes }: Schema<'Side'>): string {
  return formatCount(explained) + (explained < mistakes ? ` of ${formatCount(mistakes)}` : '');
}

function Rules({ answer }: { answer: Schema<'WhyHere'> }) {
  const here = answer.rules.filter(({ inside }) => inside > 0).slice(0, RULES_HERE);
  const elsewhere = answer.rules
    .filter((rule) => rule.outside && !here.includes(rule))
    .sort((a, b) => (b.outside ?? 0) - (a.outside ?? 0))
    .slice(0, RULES_ELSEWHERE);
  if (here.length + elsewhere.length === 0) return null;
  return (
    <Section
      title="The rules behind them"
      help="The commonest rules on each side, with the share of the explained mistakes that each brings about."
    >
      <Table horizontalSpacing={4}>
        <Table.Thead fz="xs" c="dimmed">
          <Table.Tr>
            <Table.Th fw={500}>Rule</Table.Th>
            <Table.Th fw={500} ta="right">
              Here
            </Table.Th>
            <Table.Th fw={500} ta="right" w={72}>
              Elsewhere
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {[...here, ...elsewhere].map(({ pattern, inside, outside }) => (
            <Table.Tr key={patternKey(pattern)}>
              <Table.Td>
                <PatternChips pattern={pattern} />
              </Table.Td>
              <Table.Td ta="right">{formatPercent(inside, 0)}</Table.Td>
              <Table.Td ta="right">{formatPercent(outside, 0)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Section>
  );
}
