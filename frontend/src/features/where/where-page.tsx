import { Button, Group, Stack } from '@mantine/core';
import { Link } from 'react-router';

import { Empty } from '@/components/empty';
import { JobProgress } from '@/components/job-progress';
import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import type { Schema } from '@/lib/api';
import { canEdit } from '@/lib/projects';
import { useAbout, useSamples } from '@/lib/queries';
import { useTextParam } from '@/lib/url-state';
import { datasetPath, useWorkspace } from '@/lib/workspace';

import { AnalysisContext } from './analysis';
import { measureOf } from './measure';
import { OutcomeSelect } from './outcome-controls';
import { PositivePrompt, useClasses } from './positive-class';
import { useSearch } from './queries';
import { Results } from './results';
import { SearchControls } from './search-controls';
import { useSearchOptions, type SearchOptions } from './search-options';

export function WherePage() {
  const { dataset } = useWorkspace();
  const about = useAbout();
  const samples = useSamples();
  const failed = [about, samples].find(({ error }) => error);
  if (failed?.error) return <Problem error={failed.error} onRetry={failed.refetch} />;
  if (!about.data || !samples.data) return <Loading />;
  const sample = samples.data.find(({ name }) => name === dataset.sample);
  return <Where key={dataset.id} metrics={about.data.metrics} sample={sample} />;
}

interface Props {
  metrics: Schema<'Metric'>[];
  /** A sample brings the support and metric that suit it. */
  sample?: Schema<'Sample'>;
}

function Where({ metrics, sample }: Props) {
  const { options, hasPredictions, hasOutcome } = useSearchOptions(sample?.min_support);
  const { job, query, latest, search } = useSearch(options, hasOutcome);
  const [chosen] = useTextParam('metric');
  const classes = useClasses(options);
  if (!hasOutcome) return <NothingToCompare options={options} />;

  // Rates that need a positive class are offered without one, and choosing one asks for it.
  const lacksPositive = classes.length > 0 && latest?.positive === null;
  const measures = metrics
    .filter(({ name, is_rate }) => latest?.metrics.includes(name) || (lacksPositive && is_rate))
    .map((metric) => measureOf(metric, latest?.options ?? options));
  const measure = [chosen, sample?.metric, latest?.default_metric]
    .map((name) => measures.find((offered) => offered.name === name))
    .find(Boolean);

  function body() {
    if (!job.result) return <JobProgress state={job} label="Searching" />;
    if (query.error) return <Problem error={query.error} onRetry={query.refetch} />;
    if (!search || !measure) return <Loading label="Loading subgroups" />;
    const known = measures.filter(({ name }) => search.metrics.includes(name));
    if (!known.includes(measure)) return <PositivePrompt measure={measure} classes={classes} />;
    const others = known.filter((other) => other !== measure);
    return (
      <AnalysisContext value={{ search, measure, others }}>
        <Results />
      </AnalysisContext>
    );
  }

  return (
    <Stack gap="sm">
      <SearchControls {...{ options, hasPredictions, latest, measure, measures }} />
      {body()}
    </Stack>
  );
}

function NothingToCompare({ options }: { options: SearchOptions }) {
  const { dataset } = useWorkspace();
  return (
    <Panel>
      <Empty
        title="There is nothing to compare yet"
        hint="This screen finds the subgroups in which a model's errors, a score or a ranking differ
          from the rest. It needs a model, a prediction column, or a numeric column that you pick here."
      >
        <Group align="flex-end">
          {canEdit(dataset) && (
            <Button component={Link} to={datasetPath(dataset.id)}>
              Add a model or a prediction column
            </Button>
          )}
          <OutcomeSelect options={options} hasPredictions={false} />
        </Group>
      </Empty>
    </Panel>
  );
}
