import { createContext, use } from 'react';

import type { Schema } from './api';

export type Tab = '' | 'saved' | 'where' | 'why' | 'fairness' | 'model';

/** The value of the `model` parameter that stands for the dataset's prediction column. */
export const PREDICTION_COLUMN = 'column';

interface Workspace {
  dataset: Schema<'Dataset'>;
  models: Schema<'Model'>[];
  /** Undefined when predictions come from a column, or from nowhere. */
  model: Schema<'Model'> | undefined;
}

export const WorkspaceContext = createContext<Workspace | null>(null);

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error('useWorkspace needs a dataset route above it.');
  return workspace;
}

/** The model named in the URL; else the prediction column, where it can serve; else the newest. */
export function chooseModel(
  dataset: Schema<'Dataset'>,
  models: Schema<'Model'>[],
  choice: string | null,
  tab: Tab,
): Schema<'Model'> | undefined {
  const named = models.find((model) => String(model.id) === choice);
  const columnServes = dataset.setup.prediction != null && tab !== 'why' && tab !== 'model';
  return named ?? (columnServes ? undefined : models.at(-1));
}

export function datasetPath(
  datasetId: number,
  tab: Tab = '',
  params: Record<string, string | number | null | undefined> = {},
): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value != null) search.set(name, String(value));
  }
  return `/datasets/${datasetId}${tab && `/${tab}`}${search.size ? `?${search}` : ''}`;
}
