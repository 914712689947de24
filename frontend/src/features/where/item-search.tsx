import { MultiSelect, type ComboboxItem } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useMemo } from 'react';

import { formatItem } from '@/lib/format';

import { useAnalysis } from './analysis';
import { useMoves } from './navigation';
import type { Pattern } from './patterns';

type Item = [attribute: string, value: string];

/** Whether every typed word is in the item, so that `sex=male` finds "sex = Male". */
function matchesItem(label: string, typed: string): boolean {
  const words = typed
    .toLowerCase()
    .replaceAll('<=', '≤')
    .split(/[\s=]+/);
  return words.every((word) => label.toLowerCase().includes(word));
}

export function ItemSearch({ containing }: { containing: Pattern | null }) {
  const { search } = useAnalysis();
  const { change } = useMoves();
  const data = useMemo(() => {
    const frequent = search.items.map(({ attribute, value }): Item => [attribute, value]);
    // A link may name an item that this search lacks; it must still be seen, to be removed.
    const items = [...frequent, ...Object.entries(containing ?? {})];
    const labels = new Map(items.map((item) => [JSON.stringify(item), formatItem(...item)]));
    return [...labels].map(([value, label]) => ({ value, label }));
  }, [search, containing]);

  function choose(values: string[]) {
    // No row has two values of one attribute, so the later replaces the earlier.
    const pattern = Object.fromEntries(values.map((value) => JSON.parse(value) as Item));
    change({ containing: values.length > 0 ? JSON.stringify(pattern) : null, pattern: null });
  }

  return (
    <MultiSelect
      flex="1 1 240px"
      size="xs"
      label="Containing"
      placeholder={containing ? undefined : 'Search by item'}
      leftSection={<IconSearch size={14} />}
      nothingFoundMessage="No frequent item matches"
      searchable
      clearable
      selectFirstOptionOnChange
      data={data}
      filter={({ options, search: typed }) =>
        (options as ComboboxItem[]).filter(({ label }) => matchesItem(label, typed)).slice(0, 200)
      }
      value={Object.entries(containing ?? {}).map((item) => JSON.stringify(item))}
      onChange={choose}
    />
  );
}
