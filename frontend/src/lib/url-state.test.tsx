import { act, renderHook } from '@testing-library/react';
import { BrowserRouter } from 'react-router';
import { expect, test } from 'vitest';

import { isPattern, useJsonParam, useNumberParam } from './url-state';

function open(search) {
  history.replaceState(null, '', `/${search}`);
  const useParams = () => ({ row: useNumberParam('row'), pattern: useJsonParam('p', isPattern) });
  return renderHook(useParams, { wrapper: BrowserRouter }).result;
}

test('changes made in one event add up, and awkward text survives the URL', () => {
  const pattern = JSON.parse('{"__proto__": "a=b, c&d#+%"}');
  const params = open('?model=3');
  act(() => {
    params.current.row[1](0);
    params.current.pattern[1](pattern);
  });
  expect(params.current.row[0]).toBe(0);
  expect(JSON.stringify(params.current.pattern[0])).toBe(JSON.stringify(pattern));
  expect(location.search).toContain('model=3');
});

test.each(['?row=x&p={', '?row=&p=[1]', '?p={"a":1}'])('%s reads as no selection', (search) => {
  const { row, pattern } = open(search).current;
  expect([row[0], pattern[0]]).toEqual([null, null]);
});
