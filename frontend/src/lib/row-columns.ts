import type { Schema } from './api';
import { formatCell, formatNumber, formatPercent, formatSigned } from './format';

type Row = Schema<'Row'>;
export type RowSort = Pick<Schema<'RowQuery'>, 'sort' | 'sort_column'>;

export function isRowOrder(value: unknown): value is RowSort & { descending?: boolean } {
  const keys = ['sort', 'sort_column', 'descending'];
  return value instanceof Object && Object.keys(value).every((key) => keys.includes(key));
}

export interface RowColumn {
  title: string;
  order: RowSort;
  width: number;
  numeric: boolean;
  text: (row: Row) => string;
}

/** Wide enough for the title and the usual values, so that nothing needs measuring. */
function widthFor(title: string, values: string[]): number {
  // Digits are set wider than the average letter. The title leaves room for the sort arrow.
  const measure = (text: string) => text.length * (/\d/.test(text) ? 8.6 : 7.3);
  return Math.min(260, Math.ceil(Math.max(title.length * 7.4 + 14, ...values.map(measure))) + 26);
}

function outcomeColumns(dataset: Schema<'Dataset'>, sample: Row[]): RowColumn[] {
  const numeric = sample.some((row) => typeof row.predicted === 'number');
  const show = (value: Row['actual']) =>
    numeric && typeof value === 'number' ? formatNumber(value) : formatCell(value);
  const candidates = [
    ['actual', 'True', numeric, (row: Row) => show(row.actual)],
    ['predicted', 'Predicted', numeric, (row: Row) => show(row.predicted)],
    ['probability', 'Probability', true, (row: Row) => formatPercent(row.probability)],
    ['error', 'Error', true, (row: Row) => formatSigned(row.error)],
  ] as const;
  return candidates
    .filter(([sort]) => sample.some((row) => row.predicted !== null && row[sort] !== null))
    .map(([sort, title, numeric, text]) => ({
      title,
      order: { sort },
      // Room for the mark on a mistake.
      width: widthFor(
        title,
        numeric
          ? sample.map(text)
          : dataset.classes
              .slice(0, 200)
              .map((label) => (sort === 'predicted' ? `× ${label}` : label)),
      ),
      numeric,
      text,
    }));
}

/** The row's name, then what is known of its outcome (going by `sample`), then its cells. */
export function rowColumns(
  dataset: Schema<'Dataset'>,
  sample: Row[],
  { first = [], fromModel }: { first?: string[]; fromModel: boolean },
): RowColumn[] {
  const { identifier, target, prediction } = dataset.setup;
  const outcomes = outcomeColumns(dataset, sample);
  const shown = (sort: string) => outcomes.some(({ order }) => order.sort === sort);
  const repeated = [
    identifier,
    shown('actual') ? target : null,
    shown('predicted') && !fromModel && !dataset.has_probabilities ? prediction : null,
  ];
  const cells = dataset.columns.map(({ name, kind, values, maximum }, index): RowColumn => {
    const text = (row: Row) => formatCell(row.cells[index]);
    return {
      title: name,
      order: { sort: 'column', sort_column: name },
      width: widthFor(name, [
        ...values.slice(0, 20),
        formatCell(maximum),
        ...sample.slice(0, 100).map(text),
      ]),
      numeric: kind === 'number',
      text,
    };
  });
  const position: RowColumn = {
    title: 'Row',
    order: { sort: 'position' },
    width: widthFor('Row', [String(dataset.rows)]),
    numeric: false,
    text: (row) => String(row.position),
  };
  const rest = cells.filter(({ title }) => !repeated.includes(title));
  const name = cells.find(({ title }) => title === identifier) ?? position;
  return [
    // The first column has a wider margin, and is the one read in bold when its row is selected.
    { ...name, width: name.width + 14 },
    ...outcomes,
    ...rest.filter(({ title }) => first.includes(title)),
    ...rest.filter(({ title }) => !first.includes(title)),
  ];
}

/** The columns after the pinned first one that lie between two offsets, and the gap before them. */
export function columnsInView(columns: RowColumn[], left: number, right: number) {
  const inView: { column: RowColumn; index: number }[] = [];
  let [gap, width] = [0, 0];
  columns.forEach((column, index) => {
    if (index === 0 || (width + column.width > left && width < right))
      inView.push({ column, index });
    else if (width < right) gap += column.width;
    width += column.width;
  });
  return { inView, gap, width };
}
