import { FONT_FAMILY, type Palette } from './palette';

export function chartTheme(palette: Palette) {
  const axis = {
    axisLine: { lineStyle: { color: palette.neutral } },
    axisTick: { show: false },
    axisLabel: { color: palette.muted, hideOverlap: true },
    nameTextStyle: { color: palette.muted },
    splitLine: { lineStyle: { color: palette.grid } },
    minorSplitLine: { lineStyle: { color: palette.grid } },
  };
  return {
    color: palette.series,
    backgroundColor: palette.surface,
    textStyle: { fontFamily: FONT_FAMILY },
    animationDuration: 250,
    animationDurationUpdate: 200,
    categoryAxis: axis,
    valueAxis: axis,
    logAxis: axis,
    legend: { textStyle: { color: palette.text } },
    tooltip: {
      confine: true,
      backgroundColor: palette.surface,
      borderColor: palette.grid,
      textStyle: { color: palette.text, fontSize: 12 },
    },
  };
}
