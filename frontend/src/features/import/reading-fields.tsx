import { NativeSelect, NumberInput, SimpleGrid, TextInput } from '@mantine/core';

import type { Schema } from '@/lib/api';

type Reading = Schema<'Reading'>;

const CHOICES = {
  separator: {
    label: 'Separator',
    titles: { ',': 'Comma', ';': 'Semicolon', '\t': 'Tab', '|': 'Bar', ' ': 'Space' },
  },
  decimal: { label: 'Decimal mark', titles: { '.': 'Point: 1.5', ',': 'Comma: 1,5' } },
  date_order: { label: 'Date order', titles: { dmy: 'Day first', mdy: 'Month first' } },
};

interface Props {
  reading: Reading;
  /** The last good reading. Without one the format is unknown, so every option is offered. */
  preview?: Schema<'Preview'>;
  onChange: (changes: Reading) => void;
}

export function ReadingFields({ reading, preview, onChange }: Props) {
  const settled = preview?.reading ?? {};
  const sheets = preview?.sheets ?? [];

  const choice = (option: keyof typeof CHOICES) => {
    const titles: Record<string, string> = CHOICES[option].titles;
    const found = reading[option] == null && settled[option];
    const automatic = found ? `${titles[found] ?? found} (found)` : 'Automatic';
    const options = Object.entries(titles).map(([value, label]) => ({ value, label }));
    return (
      <NativeSelect
        label={CHOICES[option].label}
        data={[{ value: '', label: automatic }, ...options]}
        value={reading[option] ?? ''}
        onChange={({ target }) => onChange({ [option]: target.value || null })}
      />
    );
  };

  return (
    <SimpleGrid cols={{ base: 2, md: preview ? 4 : 5 }}>
      {sheets.length > 0 && (
        <NativeSelect
          label="Sheet"
          data={sheets}
          value={reading.sheet ?? settled.sheet ?? undefined}
          onChange={({ target }) => onChange({ sheet: target.value, header_row: null })}
        />
      )}
      {(!preview || settled.separator != null) && choice('separator')}
      {(!preview || settled.header_row != null) && (
        <NumberInput
          label="Header row (0 for none)"
          placeholder={settled.header_row != null ? `${settled.header_row} (found)` : 'Automatic'}
          min={0}
          startValue={settled.header_row ?? 1}
          allowDecimal={false}
          allowNegative={false}
          value={reading.header_row ?? ''}
          onChange={(row) => onChange({ header_row: row === '' ? null : Number(row) })}
        />
      )}
      {choice('decimal')}
      {choice('date_order')}
      {!preview && (
        <TextInput
          label="Sheet"
          placeholder="Of a workbook"
          value={reading.sheet ?? ''}
          onChange={({ target }) => onChange({ sheet: target.value || null })}
        />
      )}
    </SimpleGrid>
  );
}
