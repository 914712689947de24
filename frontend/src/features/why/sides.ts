import type { Schema } from '@/lib/api';

import type { Comparison, Edits } from './selection';

type Model = Schema<'Model'>;

/** A model, and a row to ask it about. */
export interface Question {
  model: Model;
  position: number | null;
  edits: Edits;
}

/** One explanation among those that stand side by side. */
export interface Side extends Question {
  key: string;
  /** What sets this side apart, apart from its class. */
  tag: string | null;
  /** Null: whichever class is predicted. */
  forClass: string | null;
  comparison?: Comparison;
}

interface Choices {
  models: Model[];
  comparisons: Comparison[];
  /** The class that the user asked for. */
  chosen: string | null;
  /** The class that the main model predicts, once that is known. */
  predicted: string | null;
}

export function comparableModels(model: Model, models: Model[]): Model[] {
  return models.filter(({ id, task }) => id !== model.id && task === model.task);
}

export function comparedModels(model: Model, models: Model[], comparisons: Comparison[]): Model[] {
  return comparableModels(model, models).filter(({ id }) =>
    comparisons.some((comparison) => 'model' in comparison && comparison.model === id),
  );
}

/** The main side and those compared with it; an edited row alone is set against its original. */
export function planSides(question: Question, choices: Choices): Side[] {
  const { models, comparisons, chosen, predicted } = choices;
  const { model, position, edits } = question;
  const explained = chosen ?? predicted;
  const others = comparedModels(model, models, comparisons);
  const tag = others.length > 0 ? model.name : null;
  const main: Side = { ...question, key: 'main', tag, forClass: chosen };

  const labels = new Set(comparisons.flatMap((entry) => ('class' in entry ? [entry.class] : [])));
  const compared: Side[] = [
    ...[...labels]
      .filter((label) => label !== explained && model.classes.includes(label))
      .map((label) => ({
        ...main,
        key: `class ${label}`,
        forClass: label,
        comparison: { class: label },
      })),
    // Models answer for one class, so that their bars can be compared when they disagree.
    ...others.map((other) => ({
      ...question,
      key: `model ${other.id}`,
      tag: other.name,
      model: other,
      forClass: explained !== null && other.classes.includes(explained) ? explained : null,
      comparison: { model: other.id },
    })),
  ];
  if (compared.length > 0 || position === null || edits.length === 0) return [main, ...compared];
  return [
    { ...main, key: 'before', tag: 'Before', edits: [] },
    { ...main, tag: 'After' },
  ];
}
