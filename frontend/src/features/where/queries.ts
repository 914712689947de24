import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';

import { api, download, unwrap, type Schema } from '@/lib/api';
import { useNeededJob } from '@/lib/jobs';
import { inDataset } from '@/lib/queries';
import { useWorkspace } from '@/lib/workspace';

import { useAnalysis } from './analysis';
import { pageAt, plainQuery, type PatternQuery } from './pattern-query';
import { patternKey, patternLength, type Pattern } from './patterns';
import type { SearchOptions } from './search-options';

interface Paging {
  offset: number;
  limit: number;
}

function inSearch(id: number) {
  return { params: { path: { search_id: id } } };
}

/** The search for these options. While it runs or if it fails, `latest` is the one before it. */
export function useSearch(body: SearchOptions, enabled: boolean) {
  const { dataset, model } = useWorkspace();
  const job = useNeededJob(
    ['search', dataset.id, body, dataset.setup, model],
    () =>
      unwrap(api.POST('/api/datasets/{dataset_id}/searches', { ...inDataset(dataset.id), body })),
    enabled,
  );
  const id = job.result?.search_id;
  const query = useQuery({
    queryKey: ['search', id],
    queryFn: id
      ? ({ signal }) => unwrap(api.GET('/api/searches/{search_id}', { ...inSearch(id), signal }))
      : skipToken,
    placeholderData: keepPreviousData,
  });
  const latest = query.data;
  return { job, query, latest, search: latest?.id === id ? latest : undefined };
}

type Request = ReturnType<typeof inSearch> & { signal: AbortSignal };

/**
 * One view of the search. Its last answer stays up while the next loads, but only for the same
 * search and metric, so that no number stands under another's label.
 */
function useView<Data>(
  name: string,
  body: object,
  load: (request: Request) => Promise<Data>,
  enabled = true,
) {
  const { search, measure } = useAnalysis();
  const scope = `${search.id} ${measure.name}`;
  return useQuery({
    queryKey: ['search-view', scope, name, body],
    queryFn: ({ signal }) => load({ ...inSearch(search.id), signal }),
    enabled,
    placeholderData: (data, query) => (query?.queryKey[1] === scope ? data : undefined),
  });
}

export function usePatterns(query: PatternQuery, paging: Paging, enabled = true) {
  const body = { query, ...paging };
  return useView(
    'patterns',
    body,
    (request) => unwrap(api.POST('/api/searches/{search_id}/patterns', { ...request, body })),
    enabled,
  );
}

/** The table's row for one pattern, whichever page it is on. */
export function useRowOf(pattern: Pattern | null, { also }: PatternQuery) {
  const { measure } = useAnalysis();
  const only = { containing: pattern, max_length: patternLength(pattern ?? {}), also };
  const { data } = usePatterns({ ...plainQuery(measure), ...only }, pageAt(1), only.max_length > 0);
  return data?.rows.find((row) => pattern && patternKey(row.pattern) === patternKey(pattern));
}

export function usePoints(query: PatternQuery) {
  const body = { ...query, sort: 'divergence', descending: true, also: [] };
  return useView('points', body, (request) =>
    unwrap(api.POST('/api/searches/{search_id}/points', { ...request, body })),
  );
}

export function useSubgroup(pattern: Pattern) {
  const body = { metric: useAnalysis().measure.name, pattern };
  return useView('subgroup', body, (request) =>
    unwrap(api.POST('/api/searches/{search_id}/subgroup', { ...request, body })),
  );
}

export function useLattice(pattern: Pattern) {
  const body = { metric: useAnalysis().measure.name, pattern };
  return useView('lattice', body, (request) =>
    unwrap(api.POST('/api/searches/{search_id}/lattice', { ...request, body })),
  );
}

export function useInfluence() {
  const query = { metric: useAnalysis().measure.name };
  return useView('influence', query, ({ params, signal }) =>
    unwrap(
      api.GET('/api/searches/{search_id}/influence', { params: { ...params, query }, signal }),
    ),
  );
}

export function useFindings() {
  const query = { metric: useAnalysis().measure.name };
  return useView('findings', query, ({ params, signal }) =>
    unwrap(api.GET('/api/searches/{search_id}/findings', { params: { ...params, query }, signal })),
  );
}

/** No earlier answer stays up: it would stand under another dataset's name. */
export function useRemeasured(datasetId: number | undefined) {
  const { search, measure } = useAnalysis();
  const body = datasetId && { metric: measure.name, dataset_id: datasetId };
  return useQuery({
    queryKey: ['remeasured', search.id, body],
    queryFn: body
      ? ({ signal }) =>
          unwrap(
            api.POST('/api/searches/{search_id}/remeasure', {
              ...inSearch(search.id),
              body,
              signal,
            }),
          )
      : skipToken,
  });
}

export function useIntervals(attribute: string) {
  const query = { metric: useAnalysis().measure.name, attribute };
  return useView('intervals', query, ({ params, signal }) =>
    unwrap(
      api.GET('/api/searches/{search_id}/hierarchy', { params: { ...params, query }, signal }),
    ),
  );
}

export function useCorrectiveItems(pattern: Pattern | null, paging: Paging) {
  const body = { metric: useAnalysis().measure.name, pattern, ...paging };
  return useView('corrective', body, (request) =>
    unwrap(api.POST('/api/searches/{search_id}/corrective-items', { ...request, body })),
  );
}

type Export = Schema<'SearchExport'>;

export function useExport(table: Export['table'], of: Partial<Pick<Export, 'query' | 'pattern'>>) {
  const { search, measure } = useAnalysis();
  return (format: 'csv' | 'json') =>
    download(
      api.POST('/api/searches/{search_id}/export', {
        ...inSearch(search.id),
        body: { table, format, query: plainQuery(measure), ...of },
        parseAs: 'blob',
      }),
    );
}
