import { useCallback, useMemo } from 'react';
import { useNavigate, useSearchParams } from 'react-router';

interface History {
  /** Let the back button undo this change. */
  push?: boolean;
}
type Setter<Value> = (value: Value | null, history?: History) => void;

export type ParamChanges = Record<string, string | number | null>;

/** The query string with changes. It reads the address bar, so changes in one event add up. */
export function changedSearch(changes: ParamChanges): string {
  const params = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) params.delete(name);
    else params.set(name, String(value));
  }
  return params.toString();
}

export function useSetParams() {
  const navigate = useNavigate();
  return useCallback(
    (changes: ParamChanges, { push = false }: History = {}) =>
      void navigate({ search: changedSearch(changes) }, { replace: !push }),
    [navigate],
  );
}

function useParam<Value>(
  name: string,
  encode: (value: Value) => string | null,
): [string | null, Setter<Value>] {
  const [params] = useSearchParams();
  const setParams = useSetParams();
  const set = useCallback<Setter<Value>>(
    (value, history) => setParams({ [name]: value === null ? null : encode(value) }, history),
    [name, encode, setParams],
  );
  return [params.get(name), set];
}

export function useTextParam(name: string): [string | null, Setter<string>] {
  return useParam<string>(name, String);
}

export function useNumberParam(name: string): [number | null, Setter<number>] {
  const [text, set] = useParam<number>(name, String);
  return [text && Number.isFinite(Number(text)) ? Number(text) : null, set];
}

const encodeFlag = (on: boolean) => (on ? '1' : null);

export function useFlagParam(name: string): [boolean, Setter<boolean>] {
  const [text, set] = useParam(name, encodeFlag);
  return [text === '1', set];
}

/** A mangled link reads as no value. */
export function useJsonParam<Value>(
  name: string,
  isValid: (value: unknown) => value is Value,
): [Value | null, Setter<Value>] {
  const [text, set] = useParam<Value>(name, JSON.stringify);
  const value = useMemo((): unknown => {
    try {
      return JSON.parse(text ?? 'null');
    } catch {
      return null;
    }
  }, [text]);
  return [value !== null && isValid(value) ? value : null, set];
}

export function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((entry) => typeof entry === 'string');
}

export function isPattern(value: unknown): value is Record<string, string> {
  return value instanceof Object && !Array.isArray(value) && isTextList(Object.values(value));
}
