import { Badge, Button, CloseButton, Group, NumberInput, Stack, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useRef, useState, type KeyboardEvent, type PointerEvent } from 'react';

import type { Schema } from '@/lib/api';
import { binLabels, currentCuts, histogramAxis, nextCut, tidyCuts, withCuts } from '@/lib/cuts';
import { formatCell } from '@/lib/format';
import { useChangeDataset } from '@/lib/queries';

import classes from './cuts-editor.module.css';
import { Histogram } from './histogram';

interface Props {
  dataset: Schema<'Dataset'>;
  column: Schema<'Column'>;
  onSaved?: () => void;
}

export function CutsEditor({ dataset, column, onSaved }: Props) {
  // Kept as typed and in the order typed, so that a field never jumps while it is edited.
  const [draft, setDraft] = useState<(number | string)[]>(currentCuts(dataset.setup, column) ?? []);
  const plot = useRef<HTMLDivElement>(null);
  const change = useChangeDataset(dataset.id);
  const { shareOf, valueAt, step } = histogramAxis(column);
  const cuts = tidyCuts(draft);
  const set = (index: number, cut: number | string) => setDraft(draft.with(index, cut));

  function drag(index: number, event: PointerEvent) {
    const box = plot.current?.getBoundingClientRect();
    if (box && event.currentTarget.hasPointerCapture(event.pointerId)) {
      set(index, valueAt((event.clientX - box.left) / box.width));
    }
  }

  function nudge(index: number, event: KeyboardEvent) {
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (steps === undefined) return;
    event.preventDefault();
    set(index, valueAt(shareOf(Number(draft[index]) + steps * step)));
  }

  function save(saved: number[] | null) {
    const setup = withCuts(dataset.setup, column.name, saved);
    const onSuccess = () => {
      setDraft(saved ?? column.default_cuts ?? []);
      onSaved?.();
    };
    change.mutate({ setup, based_on: dataset.setup }, { onSuccess });
  }

  return (
    <Stack gap="sm">
      <div ref={plot} className={classes.plot}>
        <Histogram column={column} height={120} />
        {draft.map(
          (cut, index) =>
            tidyCuts([cut]).length > 0 && (
              <div
                key={index}
                role="slider"
                tabIndex={0}
                className={classes.handle}
                // Every other label sits lower, so that close cuts stay readable.
                style={{ left: `${shareOf(Number(cut)) * 100}%`, top: (index % 2) * 24 }}
                aria-label={`Move cut ${index + 1}`}
                aria-valuenow={Number(cut)}
                aria-valuemin={valueAt(0)}
                aria-valuemax={valueAt(1)}
                onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
                onPointerMove={(event) => drag(index, event)}
                onKeyDown={(event) => nudge(index, event)}
              >
                <span>{cut}</span>
              </div>
            ),
        )}
      </div>
      <Group justify="space-between" mt={-8} fz="xs" c="dimmed">
        <span>{formatCell(column.minimum)}</span>
        <span>{formatCell(column.maximum)}</span>
      </Group>
      <Group gap="xs">
        {draft.map((cut, index) => (
          <NumberInput
            key={index}
            size="xs"
            w={104}
            aria-label={`Cut ${index + 1}`}
            value={cut}
            step={step}
            onChange={(value) => set(index, value)}
            rightSectionPointerEvents="all"
            rightSectionWidth={28}
            rightSection={
              <CloseButton
                size="sm"
                aria-label={`Remove cut ${index + 1}`}
                onClick={() => setDraft(draft.toSpliced(index, 1))}
              />
            }
          />
        ))}
        <Button
          size="xs"
          variant="subtle"
          leftSection={<IconPlus size={14} />}
          onClick={() => setDraft([...draft, nextCut(column, cuts)])}
        >
          Add a cut
        </Button>
      </Group>
      <Group gap={6}>
        <Text size="sm" c="dimmed">
          {cuts.length ? 'Bins' : 'Without cuts, each value stands by itself.'}
        </Text>
        {binLabels(cuts).map((label) => (
          <Badge key={label} color="gray" size="lg" fz="xs">
            {label}
          </Badge>
        ))}
      </Group>
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={() => save(null)}>
          Use the default
        </Button>
        <Button loading={change.isPending} onClick={() => save(cuts)}>
          Save cuts
        </Button>
      </Group>
    </Stack>
  );
}
