import type { Bar } from '@/components/diverging-bars';
import type { Schema } from '@/lib/api';
import { sharedRange } from '@/lib/chart-range';
import { formatPattern } from '@/lib/format';

import { cellText, MISSING } from './fields';

type Explanation = Schema<'Explanation'>;

const FEW_ATTRIBUTES = 8;

/** Attributes that are left out together: a rule, the rules' union or a user rule. */
export interface JointBar extends Bar {
  attributes: string[];
}

export const ruleKey = (index: number) => `rule ${index}`;
export const userRuleKey = (index: number) => `user ${index}`;
const attributeKey = (name: string) => `attribute ${name}`;

export function itemLabel({ attribute, value }: Schema<'AttributeDifference'>): string {
  const long = typeof value === 'number' && Math.abs(value) < 1e5;
  return `${attribute} = ${cellText(long ? Number(value.toPrecision(7)) : value) || MISSING}`;
}

/** Attributes by the largest difference that any of the explanations gives them. */
export function rankAttributes(explanations: Explanation[]): string[] {
  const sizes = new Map<string, number>();
  for (const { attribute, difference } of explanations.flatMap((e) => e.differences)) {
    sizes.set(attribute, Math.max(sizes.get(attribute) ?? 0, Math.abs(difference)));
  }
  return [...sizes].sort((a, b) => b[1] - a[1]).map(([attribute]) => attribute);
}

/** The attributes of a short plot: the strongest, and every one that a rule or an edit names. */
export function mainAttributes(explanations: Explanation[], named: string[]): string[] {
  const ranked = rankAttributes(explanations);
  if (ranked.length <= FEW_ATTRIBUTES + 2) return ranked;
  const kept = new Set(named.filter((name) => ranked.includes(name)));
  const moving = explanations.map((e) => ({
    ...e,
    differences: e.differences.filter(({ difference }) => difference !== 0),
  }));
  rankAttributes(moving).forEach((name, rank) => {
    // The very strongest stay, however many others are named.
    if (kept.size < FEW_ATTRIBUTES || rank < FEW_ATTRIBUTES / 2) kept.add(name);
  });
  return ranked.filter((name) => kept.has(name));
}

export function attributeBars(explanation: Explanation, attributes: string[]): Bar[] {
  const entries = new Map(explanation.differences.map((entry) => [entry.attribute, entry]));
  return attributes.map((name) => {
    const entry = entries.get(name);
    const key = attributeKey(name);
    return entry
      ? { key, label: itemLabel(entry), value: entry.difference, error: entry.standard_error }
      : { key, label: `${name} (not read)`, value: null };
  });
}

export function ruleBars({ rules, union }: Explanation): JointBar[] {
  const bar = (key: string, label: string, rule: Schema<'RuleUnion'>): JointBar => ({
    key,
    label,
    value: rule.difference,
    error: rule.standard_error,
    attributes: Object.keys(rule.pattern),
    detail: [formatPattern(rule.pattern)],
  });
  const bars = rules.map((rule, index) => bar(ruleKey(index), `Rule ${index + 1}`, rule));
  // The union of one rule is that rule.
  return union && rules.length > 1 ? [...bars, bar('union', 'All rules together', union)] : bars;
}

export function userRuleBars(rules: string[][], differences: (number | undefined)[]): JointBar[] {
  return rules.map((attributes, index) => ({
    key: userRuleKey(index),
    label: `Your rule ${index + 1}`,
    value: differences[index] ?? null,
    attributes,
    detail: [attributes.join(', ')],
  }));
}

/** What every side shares, so that bars of one length mean the same in all. */
export interface Frame {
  attributes: string[];
  range: [number, number];
  labelWidth: number;
  valueWidth: number;
}

export function sharedFrame(
  explanations: Explanation[],
  attributes: string[],
  userDifferences: (number | null)[],
  narrow: boolean,
): Frame {
  const bars = explanations.flatMap((e) => [...attributeBars(e, attributes), ...ruleBars(e)]);
  const shown = new Set(attributes);
  const longest = Math.max(0, ...bars.map(({ label }) => label.length));
  return {
    // The first side sets the order, so that its bars stay put while the others change.
    attributes: [...new Set([...rankAttributes(explanations.slice(0, 1)), ...attributes])].filter(
      (name) => shown.has(name),
    ),
    range: sharedRange([...bars.flatMap(({ value }) => value), ...userDifferences], false),
    labelWidth: Math.max(80, Math.min(narrow ? 150 : 190, longest * 6.6)),
    valueWidth: bars.some(({ error }) => error) ? 128 : 70,
  };
}

/** The bars that light up with a joint bar: itself and its attributes. */
export function litKeys(joint: JointBar[], key: string | null): string[] | undefined {
  const bar = joint.find((candidate) => candidate.key === key);
  return bar && [bar.key, ...bar.attributes.map(attributeKey)];
}
