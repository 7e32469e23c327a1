/** HTTP requests and responses as hooks and `fetch` see them. pybash/browser/network.py is the other end. */

import { encodeUtf8ToBytes, type FileContent, toBytes } from "./encoding.js";

export type HeaderList = [name: string, value: string][];

export interface HttpRequest {
  url: string;
  method: string;
  headers: HeaderList;
  /** Null if there is none, or if it is a file that has not been read yet. */
  body: Uint8Array | null;
}

/** Its body is still to come. */
export interface HttpResponse {
  status: number;
  statusText: string;
  headers: HeaderList;
}

/** The fields that are to be replaced. */
export type Changes<Message> = Partial<Omit<Message, "headers" | "body">> & {
  headers?: HeaderList | Headers | Record<string, string>;
  body?: FileContent | null;
};

/** As in just-bash. It must not follow redirects: each hop comes to it as a request. */
export type SecureFetch = (
  url: string,
  options: { method: string; headers: Headers; body?: Uint8Array<ArrayBuffer>; followRedirects: false; timeoutMs?: number },
) => Promise<Changes<HttpResponse> & { status: number }>;

function contents({ headers, body }: Changes<unknown>) {
  const pairs = headers && (Symbol.iterator in headers ? [...(headers as HeaderList)] : Object.entries(headers));
  return { headers: pairs?.map(([name, value]) => [name, String(value)]), body: body == null ? undefined : toBytes(body) };
}

/** The fields of Python's `Request`. */
export function requestFields(changes: Changes<HttpRequest> | void) {
  return changes ? { url: changes.url, method: changes.method, ...contents(changes) } : {};
}

/** The fields of Python's `Response`. */
export function responseFields(changes: Changes<HttpResponse> | void) {
  return changes ? { status: changes.status, reason: changes.statusText, ...contents(changes) } : {};
}

export function transport(fetch: SecureFetch) {
  return async ({ url, method, headers, body }: HttpRequest, seconds: number | null) => {
    const response = await fetch(url, {
      method,
      headers: new Headers(headers.map(([name, value]): [string, string] => [name, encodeUtf8ToBytes(value)])),
      body: (body ?? undefined) as Uint8Array<ArrayBuffer> | undefined,
      followRedirects: false,
      timeoutMs: seconds ? Math.ceil(seconds * 1000) : undefined,
    });
    if (!Number.isInteger(response.status)) throw new TypeError("a response needs a status");
    return responseFields(response);
  };
}
