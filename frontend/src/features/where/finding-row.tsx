import { Badge, Text, UnstyledButton } from '@mantine/core';

import { PatternChips } from '@/components/pattern-chips';
import type { Schema } from '@/lib/api';

import { useAnalysis } from './analysis';
import styles from './findings.module.css';
import { IntervalBar, type Scale } from './interval-bar';
import { useMoves } from './navigation';
import { formatBasis, formatInterval, formatQ } from './significance';

interface Props {
  finding: Schema<'Standout'>;
  /** The same subgroup in another dataset. */
  again?: Schema<'Remeasured'>;
  otherName?: string;
  reference: number;
  scale: Scale;
  selected: boolean;
}

export function FindingRow({ finding, again, otherName, reference, scale, selected }: Props) {
  const { measure } = useAnalysis();
  const { select } = useMoves();
  return (
    <li>
      <UnstyledButton
        className={styles.finding}
        aria-current={selected}
        onClick={() => select(finding.pattern)}
      >
        <div className={styles.words}>
          <PatternChips pattern={finding.pattern} />
          <Text size="sm">{finding.sentence}</Text>
        </div>
        <Figures subgroup={finding} reference={reference} scale={scale} />
        {again && (
          <>
            <Text component="div" size="sm" c="dimmed" className={styles.again}>
              <Badge component="span" color={again.holds ? 'indigo' : 'gray'} mr={8}>
                {again.holds ? 'Holds' : 'Not confirmed'}
              </Badge>
              in {otherName}
              {again.rate === null
                ? ', which has no row to measure it on'
                : `, against ${measure.value(again.overall)} overall there`}
            </Text>
            {again.rate !== null && (
              <Figures
                subgroup={again}
                reference={measure.compares ? 0 : (again.overall ?? 0)}
                scale={scale}
              />
            )}
          </>
        )}
      </UnstyledButton>
    </li>
  );
}

function Figures(props: { subgroup: Schema<'Subgroup'>; reference: number; scale: Scale }) {
  const { measure } = useAnalysis();
  const { subgroup } = props;
  const q = formatQ(subgroup.q);
  return (
    <div className={styles.figures}>
      <div>
        <span>
          <b>{measure.value(subgroup.rate)}</b> {formatBasis(subgroup, measure)}
        </span>
      </div>
      <IntervalBar {...props} />
      <div>
        <span>{formatInterval(subgroup, measure)}</span>
        <span>q {q.startsWith('<') ? q : `= ${q}`}</span>
      </div>
    </div>
  );
}
