import { Group, MultiSelect, Text, TextInput, type MultiSelectProps } from '@mantine/core';

interface ChoicesProps extends Omit<MultiSelectProps, 'data' | 'value' | 'onChange'> {
  options: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** Options go by position, since Mantine looks them up in a plain object. */
export function Choices({ options, chosen, onChange, ...props }: ChoicesProps) {
  return (
    <MultiSelect
      size="xs"
      searchable
      {...props}
      placeholder={chosen.length > 0 ? undefined : props.placeholder}
      data={options.map((label, index) => ({ value: String(index), label }))}
      value={chosen.filter((one) => options.includes(one)).map((one) => `${options.indexOf(one)}`)}
      onChange={(places) => onChange(places.flatMap((place) => options[Number(place)] ?? []))}
    />
  );
}

interface EndsProps {
  name: string;
  type: 'number' | 'date';
  ends: string[];
  onChange: (ends: string[]) => void;
}

/** A low and a high end, which count once the typing is finished. */
export function Ends({ name, type, ends: [low = '', high = ''], onChange }: EndsProps) {
  const end = (side: string, text: string, withEnd: (typed: string) => string[]) => (
    <TextInput
      key={side + text}
      size="xs"
      flex={1}
      maw={140}
      type={type}
      step="any"
      aria-label={`${side} ${name}`}
      placeholder={side}
      defaultValue={text}
      onBlur={({ currentTarget: { value } }) => value !== text && onChange(withEnd(value))}
      onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
    />
  );
  return (
    <Group gap={8} wrap="nowrap">
      {end('Lowest', low, (typed) => [typed, high])}
      <Text size="xs" c="dimmed">
        to
      </Text>
      {end('Highest', high, (typed) => [low, typed])}
    </Group>
  );
}
