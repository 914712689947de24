import { createContext, use } from 'react';

import type { Schema } from '@/lib/api';

import type { Measure } from './measure';

/** A finished search, seen through one metric. */
export interface Analysis {
  search: Schema<'Search'>;
  measure: Measure;
  /** The search's other metrics. */
  others: Measure[];
}

export const AnalysisContext = createContext<Analysis | null>(null);

export function useAnalysis(): Analysis {
  const analysis = use(AnalysisContext);
  if (!analysis) throw new Error('useAnalysis needs a finished search above it.');
  return analysis;
}
