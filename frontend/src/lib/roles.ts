import type { Schema } from './api';

type Setup = Schema<'Setup'>;

/** The roles that one column each can have. */
export const SINGLE_ROLES = ['target', 'prediction', 'score', 'identifier'] as const;
export type SingleRole = (typeof SINGLE_ROLES)[number];
export type Role = SingleRole | 'attribute' | 'ignored';

export function roleOf(setup: Setup, column: Schema<'Column'>): Role {
  const single = SINGLE_ROLES.find((role) => setup[role] === column.name);
  const unused = column.set_aside !== null || setup.ignored?.includes(column.name);
  return single ?? (unused ? 'ignored' : 'attribute');
}

/** Give a column a role in place of its last one, and drop the choices that hung on either. */
export function withRole(setup: Setup, name: string, role: Role): Setup {
  const others = (setup.ignored ?? []).filter((other) => other !== name);
  const next = { ...setup, ignored: role === 'ignored' ? [...others, name] : others };
  for (const single of SINGLE_ROLES) {
    if (single === role) next[single] = name;
    else if (next[single] === name) next[single] = null;
  }
  if (next.target !== setup.target) Object.assign(next, { task: null, positive: null });
  if (next.prediction !== setup.prediction) next.threshold = null;
  return next;
}

export function attributesOf({ setup, columns }: Schema<'Dataset'>): string[] {
  return columns.filter((column) => roleOf(setup, column) === 'attribute').map(({ name }) => name);
}
