import { Select } from '@mantine/core';

import type { Schema } from '@/lib/api';
import { useTextParam } from '@/lib/url-state';

type Model = Schema<'Model'>;

/** The class in the URL, or null for whichever is predicted. */
export function useChosenClass(model: Model): string | null {
  const [asked] = useTextParam('class');
  return asked !== null && model.classes.includes(asked) ? asked : null;
}

export function ClassSelect({ model }: { model: Model }) {
  const [, setClass] = useTextParam('class');
  const chosen = useChosenClass(model);
  if (model.classes.length === 0) return null;
  return (
    <Select
      size="xs"
      w={150}
      aria-label="Class to explain"
      allowDeselect={false}
      data={[
        { value: '-1', label: 'Predicted class' },
        ...model.classes.map((label, index) => ({ value: String(index), label })),
      ]}
      value={String(chosen === null ? -1 : model.classes.indexOf(chosen))}
      onChange={(index) => setClass(model.classes[Number(index)] ?? null, { push: true })}
    />
  );
}
