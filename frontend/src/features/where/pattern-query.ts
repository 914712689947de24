import type { Schema } from '@/lib/api';
import {
  isPattern,
  isTextList,
  useFlagParam,
  useJsonParam,
  useNumberParam,
  useTextParam,
} from '@/lib/url-state';

import { useAnalysis } from './analysis';
import type { Measure } from './measure';
import { LEVEL } from './significance';

export type PatternQuery = Required<Schema<'PatternQuery'>>;

export const PAGE_SIZE = 15;

const OWN_SORTS = ['length', 'count', 'support', 'denominator', 'rate', 'divergence', 't', 'q'];

/** Every pattern, the worst first. */
export function plainQuery(measure: Measure): PatternQuery {
  return {
    metric: measure.name,
    prune: null,
    containing: null,
    min_length: null,
    max_length: null,
    min_support: null,
    sign: null,
    sort: 'divergence',
    descending: measure.higherIs !== 'better',
    also: [],
    max_q: null,
  };
}

/** The table's filters and order, as the URL has them. */
export function usePatternQuery(): PatternQuery {
  const { measure, others } = useAnalysis();
  const [prune] = useNumberParam('prune');
  const [containing] = useJsonParam('containing', isPattern);
  const [shortest] = useNumberParam('shortest');
  const [longest] = useNumberParam('longest');
  const [smallest] = useNumberParam('smallest');
  const [sign] = useTextParam('sign');
  const [significant] = useFlagParam('significant');
  const [sort] = useTextParam('sort');
  const [order] = useTextParam('order');
  const [beside] = useJsonParam('also', isTextList);

  const also = others.map(({ name }) => name).filter((name) => beside?.includes(name));
  const sorts = [...OWN_SORTS, ...also.map((name) => `${name}_divergence`)];
  return {
    ...plainQuery(measure),
    prune,
    containing,
    min_length: shortest,
    max_length: longest,
    min_support: smallest,
    sign: sign === 'positive' || sign === 'negative' ? sign : null,
    also,
    max_q: significant ? LEVEL : null,
    ...(sort !== null && sorts.includes(sort) && { sort, descending: order !== 'asc' }),
  };
}

export function usePageNumber(): number {
  const [page] = useNumberParam('page');
  return Math.max(1, Math.floor(page ?? 1));
}

export function pageAt(page: number) {
  return { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
}
