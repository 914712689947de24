import { notifications } from '@mantine/notifications';
import {
  keepPreviousData,
  queryOptions,
  useMutation,
  useQuery,
  useQueryClient,
  type QueryClient,
  type QueryFunctionContext,
} from '@tanstack/react-query';
import { useEffect } from 'react';

import { api, unwrap, type Schema } from './api';

export function useAbout() {
  return useQuery({ queryKey: ['about'], queryFn: () => unwrap(api.GET('/api/about')) });
}

export function useDatasets() {
  return useQuery({
    queryKey: ['datasets'],
    queryFn: () => unwrap(api.GET('/api/datasets')),
    staleTime: 0,
  });
}

export function inDataset(id: number) {
  return { params: { path: { dataset_id: id } } };
}

export function inModel(id: number) {
  return { params: { path: { model_id: id } } };
}

/** A colleague may change a setting. Noticing that drops the results that rest on the old one. */
function watched<Data>(load: () => Promise<Data>, settings: (data: Data) => unknown) {
  const text = (data: Data) => JSON.stringify(settings(data));
  const queryFn = async ({ client, queryKey }: QueryFunctionContext) => {
    const known = client.getQueryState<Data>(queryKey);
    const data = await load();
    if (known?.data && !known.isInvalidated && text(known.data) !== text(data)) {
      forgetResults(client);
    }
    return data;
  };
  return { queryFn, staleTime: 0 };
}

export function useDataset(id: number) {
  const load = () => unwrap(api.GET('/api/datasets/{dataset_id}', inDataset(id)));
  return useQuery({ queryKey: ['dataset', id], ...watched(load, ({ setup }) => setup) });
}

export function useModels(datasetId: number) {
  const load = () => unwrap(api.GET('/api/datasets/{dataset_id}/models', inDataset(datasetId)));
  return useQuery({ queryKey: ['models', datasetId], ...watched(load, (models) => models) });
}

export function useEvaluation(datasetId: number, modelId: number | undefined, enabled = true) {
  const params = { ...inDataset(datasetId).params, query: { model_id: modelId } };
  return useQuery({
    queryKey: ['evaluation', datasetId, modelId],
    enabled,
    queryFn: ({ signal }) =>
      unwrap(api.GET('/api/datasets/{dataset_id}/evaluation', { params, signal })),
  });
}

interface Paging {
  offset: number;
  limit: number;
}

export function rowsQuery(datasetId: number, query: Schema<'RowQuery'>, paging: Paging) {
  const body = { query, ...paging };
  return queryOptions({
    queryKey: ['rows', datasetId, body],
    queryFn: ({ signal }) =>
      unwrap(
        api.POST('/api/datasets/{dataset_id}/rows', { ...inDataset(datasetId), body, signal }),
      ),
    gcTime: 60_000,
  });
}

export function useRows(datasetId: number, query: Schema<'RowQuery'>, paging: Paging) {
  return useQuery({ ...rowsQuery(datasetId, query, paging), placeholderData: keepPreviousData });
}

/** A mutation whose failure is shown as a notification. */
export function useAction<Variables = void, Result = unknown>(
  act: (variables: Variables) => Promise<Result>,
) {
  return useMutation({
    mutationFn: act,
    onError: ({ message }) => notifications.show({ color: 'red', message, autoClose: 12_000 }),
  });
}

/** Load again the queries whose keys begin with these names. */
export function useReload() {
  const client = useQueryClient();
  return (...names: string[]) =>
    client.invalidateQueries({ predicate: ({ queryKey }) => names.includes(String(queryKey[0])) });
}

const otherTabs = new BroadcastChannel('whywhere-changes');

/** Any result may depend on a setting, so a change drops them all and reloads those in view. */
function forgetResults(client: QueryClient) {
  client.removeQueries({ type: 'inactive' });
  void client.invalidateQueries();
}

/** Follow the settings that are changed in the browser's other tabs. */
export function useChangesElsewhere() {
  const client = useQueryClient();
  useEffect(() => {
    const forget = () => forgetResults(client);
    otherTabs.addEventListener('message', forget);
    return () => otherTabs.removeEventListener('message', forget);
  }, [client]);
}

function useChange<Change>(send: (change: Change) => Promise<unknown>) {
  const client = useQueryClient();
  return useAction(async (change: Change) => {
    await send(change);
    forgetResults(client);
    otherTabs.postMessage(null);
    // The change is over once the settings show it, however long the results take.
    await client.refetchQueries(
      { predicate: ({ queryKey }) => /^(datasets?|models)$/.test(String(queryKey[0])) },
      { cancelRefetch: false },
    );
  });
}

export function useChangeDataset(id: number) {
  return useChange((body: Schema<'DatasetChange'>) =>
    unwrap(api.PATCH('/api/datasets/{dataset_id}', { ...inDataset(id), body })),
  );
}

export function useChangeModel(id: number) {
  return useChange((body: Schema<'ModelChange'>) =>
    unwrap(api.PATCH('/api/models/{model_id}', { ...inModel(id), body })),
  );
}

export function useSamples() {
  return useQuery({ queryKey: ['samples'], queryFn: () => unwrap(api.GET('/api/samples')) });
}
