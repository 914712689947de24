import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';

import { Help } from '@/components/help';
import type { Schema } from '@/lib/api';
import { differenceFormat } from '@/lib/differences';
import { formatCount, formatNumber, formatPercent, formatSigned } from '@/lib/format';
import { useWorkspace } from '@/lib/workspace';

import { ruleKey } from './plot';
import { Statement } from './statement';
import classes from './why.module.css';

export interface Lighting {
  /** The key of the joint bar whose attributes stand out. */
  lit: string | null;
  onLight: (key: string | null) => void;
}

interface CardProps extends Lighting {
  barKey: string;
  title: string;
  aside: ReactNode;
  children: ReactNode;
}

export function RuleCard({ barKey, lit, onLight, title, aside, children }: CardProps) {
  return (
    <li
      className={classes.rule}
      tabIndex={0}
      aria-label={title}
      data-lit={lit === barKey || undefined}
      onMouseEnter={() => onLight(barKey)}
      onMouseLeave={() => onLight(null)}
      onFocus={() => onLight(barKey)}
      onBlur={() => onLight(null)}
    >
      <Group justify="space-between" fz="xs" c="dimmed" fw={600}>
        {title}
        <Group gap={4}>{aside}</Group>
      </Group>
      {children}
    </li>
  );
}

function Measure({ name, value, help }: { name: string; value: string; help: string }) {
  return (
    <Text span size="xs" c="dimmed" style={{ whiteSpace: 'nowrap' }}>
      {name} <Help>{help}</Help> <b>{value}</b>
    </Text>
  );
}

const share = (value: number | null) => formatPercent(value, value === 1 ? 0 : 1);

interface Props extends Lighting {
  explanation: Schema<'Explanation'>;
}

export function RuleCards({ explanation, ...lighting }: Props) {
  const { rules, predicted } = explanation;
  const target = useWorkspace().dataset.setup.target ?? 'prediction';
  const outcome =
    typeof predicted === 'number'
      ? `${target} is near ${formatNumber(predicted)}`
      : `${target} = ${predicted}`;
  return rules.map((rule, index) => (
    <RuleCard
      key={index}
      {...lighting}
      barKey={ruleKey(index)}
      title={`Rule ${index + 1}`}
      aside={formatSigned(rule.difference, differenceFormat(explanation))}
    >
      <Statement pattern={rule.pattern} outcome={outcome} />
      <Group gap={0} justify="space-between" className={classes.measures}>
        <Measure
          name="Precision"
          value={share(rule.precision)}
          help="How far the rule can be trusted: the share of background rows that get this prediction once they are made to meet its conditions."
        />
        <Measure
          name="Support"
          value={share(rule.support)}
          help="How common the rule is nearby: the share of this row’s neighbours that meet its conditions and get this prediction."
        />
        <Measure
          name="Confidence"
          value={share(rule.confidence)}
          help="Of the neighbours that meet the conditions, the share that get this prediction."
        />
      </Group>
    </RuleCard>
  ));
}

export function Neighbourhood({ explanation }: { explanation: Schema<'Explanation'> }) {
  const { approximation } = explanation;
  return (
    <Group gap="0 10px">
      <Measure
        name="Neighbours (K)"
        value={formatCount(explanation.k)}
        help="The rules were found among this many background rows, those most like this one. The number is chosen automatically."
      />
      <Measure
        name="Gap (ε)"
        value={approximation === null ? '–' : differenceFormat(explanation)(approximation)}
        help="The rules should account for the step from the average prediction to this one. This is how far their joint effect is off: near 0, they tell the whole story."
      />
    </Group>
  );
}
