import createClient from 'openapi-fetch';

import type { components, paths } from './api-types';
import { saveFile } from './save-file';

export type Schema<Name extends keyof components['schemas']> = components['schemas'][Name];

/** Where the app is mounted: the server writes it into the page's <base>. */
export const BASE_PATH = (document.querySelector('base')?.getAttribute('href') ?? '').replace(
  /\/$/,
  '',
);

export function apiUrl(path: string): string {
  return location.origin + BASE_PATH + path;
}

export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  readonly column: string | null;

  constructor(status: number, problem: Schema<'Problem'>) {
    super(problem.message);
    this.status = status;
    this.code = problem.code;
    this.column = problem.column ?? null;
  }
}

export function isRefusal(error: Error | null, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

function refusal(status: number, body: unknown): ApiError {
  // A proxy in front of the server answers in a shape of its own.
  const problem = (body as { error?: Schema<'Problem'> } | null | undefined)?.error;
  return new ApiError(
    status,
    problem?.message ? problem : { code: 'http', message: `The server answered ${status}.` },
  );
}

function unreachable(): ApiError {
  const message = 'The server cannot be reached. Check that whywhere is still running.';
  return new ApiError(0, { code: 'unreachable', message });
}

export const api = createClient<paths>({ baseUrl: apiUrl('') });
api.use({ onError: ({ request }) => (request.signal.aborted ? undefined : unreachable()) });

type Call<Data> = Promise<{ data?: Data; error?: unknown; response: Response }>;

/** Return a call's data, or throw its ApiError. */
export async function unwrap<Data>(call: Call<Data>): Promise<Data> {
  const { data, error, response } = await call;
  if (!response.ok) throw refusal(response.status, error);
  return data as Data;
}

/** Save the reply to a call made with `parseAs: 'blob'`, under the name that the server gives. */
export async function download(call: Call<Blob>): Promise<void> {
  const blob = await unwrap(call);
  const header = (await call).response.headers.get('Content-Disposition') ?? '';
  const encoded = /filename\*=UTF-8''([^;]+)/i.exec(header)?.[1];
  const plain = /filename="?([^";]+)/.exec(header)?.[1];
  saveFile(blob, encoded ? decodeURIComponent(encoded) : (plain ?? 'export'));
}

/** Send a file. `fetch` cannot report how much of it has gone. */
export function upload(
  file: File,
  onProgress: (share: number) => void,
  signal: AbortSignal,
): Promise<Schema<'Upload'>> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', apiUrl('/api/uploads'));
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onload = () =>
      request.status < 300
        ? resolve(request.response)
        : reject(refusal(request.status, request.response));
    request.onerror = () => reject(unreachable());
    request.onabort = () => reject(signal.reason);
    signal.addEventListener('abort', () => request.abort());
    const form = new FormData();
    form.append('file', file);
    request.send(form);
  });
}
