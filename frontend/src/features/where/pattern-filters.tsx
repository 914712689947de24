import { Button, Checkbox, Group, Popover, Select, Stack } from '@mantine/core';
import { IconFilter } from '@tabler/icons-react';

import { useSetParams } from '@/lib/url-state';

import { useAnalysis } from './analysis';
import { ItemSearch } from './item-search';
import { verdict } from './measure';
import { NO_FILTERS, useMoves } from './navigation';
import { aShare, atLeastOne, notNegative, NumberField } from './number-field';
import type { PatternQuery } from './pattern-query';

export function PatternFilters({ query }: { query: PatternQuery }) {
  const { measure } = useAnalysis();
  const { change } = useMoves();
  const setParams = useSetParams();
  const { min_length, max_length, min_support, sign, max_q } = query;
  const active = [min_length, max_length, min_support, sign, max_q].filter(
    (set) => set !== null,
  ).length;
  const typing = (name: string) => ({
    live: true,
    size: 'xs' as const,
    onCommit: (value: number | null) => setParams({ [name]: value, page: null }),
  });
  const news = (side: number) => (measure.higherIs ? ` (${verdict(measure, side)})` : '');
  const length = { whole: true, placeholder: 'Any', check: atLeastOne };

  return (
    <Group px="md" pb="xs" gap="xs" align="flex-start" mt={-6}>
      <ItemSearch containing={query.containing} />
      <NumberField
        {...typing('prune')}
        w={150}
        label="Prune redundant, ε"
        help="Hide a subgroup if one of its items changes the divergence by no more than this: the shorter subgroup tells the same story."
        placeholder="Off"
        hundredths={measure.isRate ? 'pp' : undefined}
        value={query.prune}
        check={notNegative}
      />
      <Popover position="bottom-end" width={280} shadow="md" trapFocus returnFocus>
        <Popover.Target>
          <Button
            mt={22}
            size="xs"
            variant={active ? 'light' : 'default'}
            leftSection={<IconFilter size={14} />}
          >
            {active ? `Filters (${active})` : 'Filters'}
          </Button>
        </Popover.Target>
        <Popover.Dropdown>
          <Stack gap="xs">
            <Group grow gap="xs" align="flex-start">
              <NumberField
                {...typing('shortest')}
                {...length}
                label="Fewest items"
                value={min_length}
              />
              <NumberField
                {...typing('longest')}
                {...length}
                label="Most items"
                value={max_length}
              />
            </Group>
            <NumberField
              {...typing('smallest')}
              label="Support of at least"
              placeholder="Any"
              hundredths="%"
              value={min_support}
              check={aShare}
            />
            <Select
              size="xs"
              label="Direction"
              data={[
                { value: 'any', label: 'Either' },
                { value: 'positive', label: `Above overall${news(1)}` },
                { value: 'negative', label: `Below overall${news(-1)}` },
              ]}
              value={sign ?? 'any'}
              allowDeselect={false}
              comboboxProps={{ withinPortal: false }}
              onChange={(sign) =>
                change({
                  sign: sign === 'any' ? null : sign,
                  sort: sign === 'any' ? null : 'divergence',
                  order: sign === 'negative' ? 'asc' : null,
                })
              }
            />
            <Checkbox
              size="xs"
              my={4}
              label="Hide what could be chance"
              checked={max_q !== null}
              onChange={({ target }) => change({ significant: target.checked ? 1 : null })}
            />
            <Button size="xs" variant="default" onClick={() => change(NO_FILTERS)}>
              Clear all
            </Button>
          </Stack>
        </Popover.Dropdown>
      </Popover>
    </Group>
  );
}
