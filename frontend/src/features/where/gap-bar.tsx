import { usePalette } from '@/lib/palette';

import { useAnalysis } from './analysis';
import classes from './where.module.css';

/** A divergence in figures, and as a bar that `reach` would fill. */
export function GapBar({
  gap,
  reach,
  faint,
}: {
  gap: number | null;
  reach: number;
  faint?: boolean;
}) {
  const { measure } = useAnalysis();
  const palette = usePalette();
  const size = gap ? Math.min(1, Math.abs(gap) / reach) : 0;
  const side = gap !== null && gap < 0 ? palette.negative : palette.positive;
  const background = faint ? palette.neutral : side;
  return (
    <span className={classes.gap}>
      {measure.gap(gap)}
      <span className={classes.track}>
        <span style={{ width: `${size * 100}%`, background }} />
      </span>
    </span>
  );
}
