import { Button, Checkbox, Group, Modal, NavLink, ScrollArea, Stack, Text } from '@mantine/core';
import { IconColumns3 } from '@tabler/icons-react';
import { useState } from 'react';

import { Paged } from '@/components/paged';
import type { Schema } from '@/lib/api';
import { plural } from '@/lib/format';
import { attributesOf } from '@/lib/roles';
import { useWorkspace } from '@/lib/workspace';

import { ColumnBins } from './column-bins';
import { CutsChoice } from './cuts-choice';
import { NO_ITEMS, useMoves } from './navigation';
import { outcomeColumns, type SearchOptions } from './search-options';

interface Props {
  options: SearchOptions;
  latest?: Schema<'Search'>;
  metric?: string;
}

export function AttributesButton(props: Props) {
  const [opened, setOpened] = useState(false);
  const close = () => setOpened(false);
  return (
    <>
      <Button
        variant="default"
        leftSection={<IconColumns3 size={16} />}
        onClick={() => setOpened(true)}
      >
        Attributes and cuts
      </Button>
      <Modal opened={opened} onClose={close} title="Attributes and cuts" size={920}>
        <AttributesForm {...props} onDone={close} />
      </Modal>
    </>
  );
}

function AttributesForm({ options, latest, metric, onDone }: Props & { onDone: () => void }) {
  const { dataset } = useWorkspace();
  const { change } = useMoves();
  const measured = outcomeColumns(dataset, options);
  const columns = dataset.columns.filter(({ name }) => !measured.includes(name));
  const names = columns.map(({ name }) => name);
  const usual = attributesOf(dataset).filter((name) => !measured.includes(name));
  const [draft, setDraft] = useState<string[] | null>(null);
  const used = draft ?? options.attributes ?? latest?.attributes ?? usual;
  const [shown, setShown] = useState(columns.find(({ kind }) => kind === 'number')?.name);
  const column = columns.find(({ name }) => name === shown) ?? columns[0];
  const reasons = new Map(Object.entries(latest?.set_aside ?? {}));

  function apply(attributes: string[] | null) {
    change({
      attributes: attributes && JSON.stringify(attributes),
      ...NO_ITEMS,
    });
    onDone();
  }

  return (
    <Stack>
      <Group align="flex-start" wrap="nowrap" gap="lg">
        <Stack w={280} flex="none" gap={4}>
          <Checkbox
            label={`${used.length} of ${plural(columns.length, 'column')} describe subgroups`}
            checked={used.length === columns.length}
            size="xs"
            indeterminate={used.length > 0 && used.length < columns.length}
            onChange={() => setDraft(used.length > 0 ? [] : usual)}
            mb={4}
          />
          <ScrollArea.Autosize mah={400} type="auto" scrollbars="y">
            <Paged items={columns} size={100}>
              {(page) =>
                page.map(({ name, kind, set_aside }) => (
                  <Group key={name} gap={6} wrap="nowrap" w={268}>
                    <Checkbox
                      aria-label={`Use ${name}`}
                      size="xs"
                      checked={used.includes(name)}
                      onChange={({ target }) =>
                        setDraft(
                          target.checked ? [...used, name] : used.filter((one) => one !== name),
                        )
                      }
                    />
                    <NavLink
                      component="button"
                      py={4}
                      miw={0}
                      bdrs="sm"
                      label={name}
                      description={reasons.get(name) ?? set_aside}
                      rightSection={<Text size="xs">{kind}</Text>}
                      active={name === column?.name}
                      onClick={() => setShown(name)}
                    />
                  </Group>
                ))
              }
            </Paged>
          </ScrollArea.Autosize>
        </Stack>
        {column && <ColumnBins column={column} fitted={options.cut_by !== null} />}
      </Group>
      <Group gap="xs">
        <Button
          disabled={!draft?.length}
          onClick={() => apply(names.filter((name) => used.includes(name)))}
        >
          Use these attributes
        </Button>
        {options.attributes && (
          <Button variant="default" onClick={() => apply(null)}>
            Use the default attributes
          </Button>
        )}
        <Group ml="auto">
          <CutsChoice cutBy={options.cut_by} metric={metric} />
        </Group>
      </Group>
    </Stack>
  );
}
