/** The `network` option, in just-bash's shape. */

import type { ExecutionLimits } from "./limits.js";
import { type SecureFetch, transport } from "./requests.js";
import { refuseOthers } from "./unknown.js";

export type HttpMethod = "GET" | "HEAD" | "POST" | "PUT" | "DELETE" | "PATCH" | "OPTIONS";

/** A prefix with credentials, which scripts cannot see. */
export interface AllowedUrl {
  url: string;
  transform?: { headers: Record<string, string> }[];
}

export interface NetworkConfig extends Pick<ExecutionLimits, "maxRedirects" | "maxResponseSize"> {
  /** URL prefixes, and host patterns such as `*.example.com`. */
  allowedUrlPrefixes?: (string | AllowedUrl)[];
  /** By default GET and HEAD. */
  allowedMethods?: HttpMethod[];
  /** Every public URL and every method. */
  dangerouslyAllowFullInternetAccess?: boolean;
  /** For each request. */
  timeoutMs?: number;
  /** Private addresses are refused anyway, unless an entry names them. This makes such an entry an error. */
  denyPrivateRanges?: boolean;
}

/** The keywords of Python's `Network`, as pybash/browser/network.py takes them. */
export function networkSettings(config: NetworkConfig = { dangerouslyAllowFullInternetAccess: true }, fetch?: SecureFetch) {
  const { allowedUrlPrefixes = [], allowedMethods, dangerouslyAllowFullInternetAccess, ...rest } = config;
  const { timeoutMs, denyPrivateRanges, maxRedirects, maxResponseSize, ...others } = rest;
  refuseOthers(others);
  const entries = allowedUrlPrefixes.map((entry): AllowedUrl => (typeof entry === "string" ? { url: entry } : entry));
  const headers: Record<string, Record<string, string>> = {};
  for (const { url, transform = [] } of entries) {
    headers[url] = Object.assign(headers[url] ?? {}, ...transform.map((step) => step.headers));
  }
  const unrestricted = dangerouslyAllowFullInternetAccess === true;
  return {
    unrestricted,
    public_only: Boolean(denyPrivateRanges),
    allow: entries.map(({ url }) => url),
    methods: unrestricted ? undefined : allowedMethods,
    headers,
    timeout: timeoutMs && timeoutMs / 1000,
    fetch: fetch && transport(fetch),
  };
}
