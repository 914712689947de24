import { Button, Group, NumberInput, Stack } from '@mantine/core';
import { useState } from 'react';

import { Empty } from '@/components/empty';
import { JobProgress } from '@/components/job-progress';
import { Loading } from '@/components/loading';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import type { Schema } from '@/lib/api';
import { formatCount, plural } from '@/lib/format';
import { useNumberParam } from '@/lib/url-state';

import { useSummary, useSummaryCards, useSummaryJob } from './queries';
import { SummaryViews } from './summary-views';

const USUAL_ROWS = 100;
const MOST_ROWS = 10_000;

export function SummaryPanel({ model }: { model: Schema<'Model'> }) {
  const [chosen, setChosen] = useNumberParam('summary');
  const cards = useSummaryCards(model);
  const card = cards.data?.find(({ id }) => id === chosen) ?? cards.data?.[0];
  const summary = useSummary(card?.id);
  const job = useSummaryJob(model, setChosen);
  const most = Math.min(MOST_ROWS, model.explain_rows);
  const [typed, setTyped] = useState<string | number | null>(null);
  const wanted = typed ?? card?.rows ?? Math.min(USUAL_ROWS, most);
  const rows = Math.max(1, Math.min(most, Number(wanted)));
  const run = () => job.start(rows);
  const failed = [cards, summary].find(({ error }) => error);

  return (
    <Panel
      title="What the model relies on"
      help="Rows are explained one by one, as on the Why tab, and their prediction differences are averaged over each predicted class. Explanations are kept, so asking for more rows only adds the new ones."
      description={
        card &&
        `From ${formatCount(card.rows)} of ${plural(model.explain_rows, model.training ? 'held-out row' : 'row')}`
      }
      actions={
        <Group
          component="form"
          gap="xs"
          onSubmit={(event) => {
            event.preventDefault();
            run();
          }}
        >
          <NumberInput
            size="xs"
            w={84}
            aria-label="Rows to explain"
            min={1}
            max={most}
            step={50}
            allowDecimal={false}
            value={wanted}
            onChange={setTyped}
          />
          <Button
            type="submit"
            size="xs"
            variant={card ? 'default' : 'filled'}
            disabled={job.running || rows === card?.rows}
          >
            Explain {plural(rows, 'row')}
          </Button>
        </Group>
      }
    >
      <Stack>
        <JobProgress state={{ ...job, retry: run }} label="Explaining rows" />
        {failed?.error ? (
          <Problem error={failed.error} onRetry={failed.refetch} />
        ) : summary.data ? (
          <SummaryViews model={model} summary={summary.data} />
        ) : cards.isPending || card ? (
          <Loading label="Loading the summary" />
        ) : (
          <Empty
            title={job.running ? 'The summary is on its way' : 'No summary yet'}
            hint={
              job.running
                ? 'You can leave this page: the work carries on.'
                : 'Explain a sample of rows to see which attributes, values and rules drive the predictions overall.'
            }
          />
        )}
      </Stack>
    </Panel>
  );
}
