import { expect, test } from 'vitest';

import { sortDropped } from './dropped-files';

const drop = (...names) => sortDropped(names.map((name) => new File([], name)));

test.each([
  [['model.pkl.gz', 'loans.csv.gz'], 'loans.csv.gz', 'model.pkl.gz'],
  [['booster.txt', 'loans.XLSX'], 'loans.XLSX', 'booster.txt'],
  [['loans.txt', 'model.onnx'], 'loans.txt', 'model.onnx'],
  [['loans'], 'loans', undefined],
  [['model.joblib'], undefined, 'model.joblib'],
])('%j is the table %s and the model %s', (names, table, model) => {
  const dropped = drop(...names);
  expect([dropped.table?.name, dropped.model?.name]).toEqual([table, model]);
});

test('two of a kind, or three files, are not guessed at', () => {
  expect(drop('a.csv', 'b.csv')).toBeNull();
  expect(drop('a.csv', 'b.pkl', 'c.pkl')).toBeNull();
});
