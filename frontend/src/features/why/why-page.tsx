import { Button, Skeleton, Stack } from '@mantine/core';

import { Empty } from '@/components/empty';
import { NoModel } from '@/components/no-model';
import { Panel } from '@/components/panel';
import { Problem } from '@/components/problem';
import type { Schema } from '@/lib/api';
import { useSetParams } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { ExplanationPanel } from './explanation-panel';
import { MethodTabs } from './method-tabs';
import { usePrediction } from './queries';
import { RowBrowser } from './row-browser';
import { RowPanel } from './row-panel';
import { RowSubgroups } from './row-subgroups';
import { SaveExplanation } from './save-explanation';
import { NO_FILTERS, useComparisons, useRowFilters } from './selection';
import { comparedModels } from './sides';
import { useSubject } from './subject';
import { UnfinishedRow } from './unfinished-row';
import { Verdict } from './verdict';
import { WhatIf } from './what-if';
import classes from './why.module.css';

export function WhyPage() {
  const { model } = useWorkspace();
  return model ? <Why model={model} /> : <NoModel />;
}

function NoRow({ position, error }: { position: number | null; error: Error | null }) {
  const setParams = useSetParams();
  const restart = () =>
    setParams({ ...NO_FILTERS, rows_text: null, row: null, edits: null }, { push: true });
  const absent =
    position === null
      ? 'No row passes the search and the filters.'
      : `There is no row ${position}.`;
  return (
    <Panel>
      <Empty title="Nothing to explain" hint={error?.message ?? absent}>
        <Button variant="light" onClick={restart}>
          Show all rows
        </Button>
      </Empty>
    </Panel>
  );
}

function Why({ model }: { model: Schema<'Model'> }) {
  const { dataset, models } = useWorkspace();
  const [comparisons] = useComparisons();
  const filters = useRowFilters(model);
  const { subject, position, page } = useSubject(filters);
  const { row = null, edits = [] } = subject ?? {};

  const readers = [model, ...comparedModels(model, models, comparisons)];
  const attributes = [...new Set(readers.flatMap(({ features }) => features))];
  const given = new Map(edits);
  const blank = row
    ? []
    : dataset.columns.filter(({ name }) => attributes.includes(name) && !given.has(name));
  const edited = row !== null && edits.length > 0;
  const question = { model, position: row?.position ?? null, edits };
  const now = usePrediction(question, blank.length === 0);
  const before = usePrediction({ ...question, edits: [] }, edited);

  function answer() {
    if (!subject) {
      return page.isPending ? (
        <Skeleton h={560} />
      ) : (
        <NoRow position={position} error={page.error} />
      );
    }
    if (blank.length > 0) return <UnfinishedRow edits={edits} blank={blank} />;
    return (
      <>
        <Verdict {...{ model, subject }} now={now.data} before={edited ? before.data : undefined} />
        {now.error ? (
          <Problem
            title="This row has no prediction"
            error={now.error}
            onRetry={edits.length > 0 ? undefined : now.refetch}
          />
        ) : (
          <MethodTabs
            question={question}
            predicted={now.data?.predicted}
            action={<SaveExplanation {...{ question, subject }} prediction={now.data} />}
            lace={
              <ExplanationPanel
                question={question}
                predicted={now.data?.predicted}
                actual={edited ? null : (row?.actual ?? null)}
              />
            }
          />
        )}
        {row && !edited && dataset.setup.target != null && (
          <RowSubgroups model={model} position={row.position} subset={filters.subset} />
        )}
      </>
    );
  }

  return (
    <div className={classes.page}>
      <RowPanel
        changes={edited ? edits.length : 0}
        rows={(wide) => (
          <RowBrowser {...{ model, filters, wide }} selected={position ?? question.position} />
        )}
        editor={subject && <WhatIf {...{ subject, attributes }} error={now.error} />}
      />
      <Stack miw={0}>{answer()}</Stack>
    </div>
  );
}
