import { QueryClient, QueryClientProvider, useQuery } from '@tanstack/react-query';
import { act, renderHook, waitFor } from '@testing-library/react';
import { expect, test, vi } from 'vitest';

import { api } from './api';
import { useDataset } from './queries';

test('results are loaded again only if a colleague has changed the setup', async () => {
  let threshold = 0.5;
  vi.spyOn(api, 'GET').mockImplementation(() =>
    Promise.resolve({ data: { setup: { threshold } }, response: new Response() } as never),
  );
  const compute = vi.fn(() => threshold);
  const client = new QueryClient({ defaultOptions: { queries: { staleTime: Infinity } } });
  const { result } = renderHook(
    () => ({
      dataset: useDataset(1),
      answer: useQuery({ queryKey: ['answer'], queryFn: compute }).data,
    }),
    { wrapper: (props) => <QueryClientProvider client={client} {...props} /> },
  );
  await waitFor(() => expect(result.current.dataset.isSuccess).toBe(true));

  await act(() => result.current.dataset.refetch());
  expect(compute).toHaveBeenCalledTimes(1);

  threshold = 0.8;
  await act(() => result.current.dataset.refetch());
  await waitFor(() => expect(result.current.answer).toBe(0.8));
  expect(compute).toHaveBeenCalledTimes(2);
});
