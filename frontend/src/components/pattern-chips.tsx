import { CloseButton, UnstyledButton } from '@mantine/core';

import { formatItem, itemRelation } from '@/lib/format';

import classes from './pattern-chips.module.css';

interface Props {
  pattern: Record<string, string>;
  empty?: string;
  /** The attributes that stand out. */
  highlight?: string[];
  onClick?: (attribute: string) => void;
  onRemove?: (attribute: string) => void;
}

export function PatternChips({ pattern, empty = 'All rows', highlight, onClick, onRemove }: Props) {
  const items = Object.entries(pattern);
  return (
    <span className={classes.chips}>
      {items.length === 0 && <span className={classes.chip}>{empty}</span>}
      {items.map(([attribute, value]) => {
        const text = (
          <span>
            {attribute + itemRelation(value)}
            <b>{value}</b>
          </span>
        );
        const lit = highlight?.includes(attribute) || undefined;
        return (
          <span key={attribute} className={classes.chip} data-lit={lit}>
            {onClick ? (
              <UnstyledButton fz="inherit" onClick={() => onClick(attribute)}>
                {text}
              </UnstyledButton>
            ) : (
              text
            )}
            {onRemove && (
              <CloseButton
                size="xs"
                mr={-4}
                aria-label={`Remove ${formatItem(attribute, value)}`}
                onClick={() => onRemove(attribute)}
              />
            )}
          </span>
        );
      })}
    </span>
  );
}
