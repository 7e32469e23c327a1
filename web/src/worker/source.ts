/** Where the runtime's files come from: the page's origin, or the disk on Node. */

import { nodeModule, onNode } from "../platform.js";
import type { Assets, Progress } from "../wire.js";

interface Source {
  /** The folder of Pyodide's binary. */
  indexURL: string;
  /** Pyodide takes no URL for its binary, which bundlers rename. Where it would fetch that, it gets this. */
  wasm?: Promise<Response>;
  /** The first archive, which is gzipped as a whole. */
  boot: Promise<ReadableStream>;
}

/** Blocks, as a Python import must. */
export type ReadAsset = (name: string) => Uint8Array<ArrayBuffer>;

type Asset = Assets[string];
type Report = (progress: Progress) => void;

function checkSize({ url, size }: Asset, received: number): void {
  if (received !== size) throw new Error(`could not load ${url}: it has ${received} bytes, not ${size}`);
}

export async function assetReader(assets: Assets): Promise<ReadAsset> {
  if (onNode) {
    const { readFileSync } = await nodeModule<typeof import("node:fs")>("fs");
    return (name) => new Uint8Array(readFileSync(new URL(assets[name].url)));
  }
  return (name) => {
    const request = new XMLHttpRequest();
    request.open("GET", assets[name].url, false);
    request.responseType = "arraybuffer";
    request.send();
    if (request.status !== 200) throw new Error(`could not load ${assets[name].url}: status ${request.status}`);
    checkSize(assets[name], request.response.byteLength);
    return new Uint8Array(request.response);
  };
}

export function inflate(gzipped: BodyInit): Response {
  return new Response(new Response(gzipped).body!.pipeThrough(new DecompressionStream("gzip")));
}

function webSource(assets: Assets, report: Report, fail: (error: unknown) => void): Source {
  const progress = { loaded: 0, total: assets.wasm.size + assets.boot.size };

  async function download(asset: Asset): Promise<ReadableStream> {
    const response = await fetch(asset.url).catch((error) => {
      throw new Error(`could not load ${asset.url}: ${error.message}`);
    });
    if (!response.ok) throw new Error(`could not load ${asset.url}: status ${response.status}`);
    // Many hosts answer a request for a missing file with their front page.
    if (response.headers.get("Content-Type")?.startsWith("text/html")) throw new Error(`could not load ${asset.url}: it is a web page`);
    let received = 0;
    const counter: Transformer<Uint8Array, Uint8Array> = {
      transform(chunk, controller) {
        received += chunk.length;
        progress.loaded += chunk.length;
        report(progress);
        controller.enqueue(chunk);
      },
      flush: () => checkSize(asset, received),
    };
    const { readable, writable } = new TransformStream(counter, undefined, { highWaterMark: Infinity });
    response.body!.pipeTo(writable).catch(fail);
    return readable;
  }

  const headers = { "Content-Type": "application/wasm" }; // whatever the host calls it
  return {
    indexURL: new URL(".", assets.wasm.url).href,
    wasm: download(assets.wasm).then((body) => new Response(body, { headers })),
    boot: download(assets.boot),
  };
}

async function diskSource(assets: Assets, report: Report): Promise<Source> {
  const { statSync } = await nodeModule<typeof import("node:fs")>("fs");
  const { fileURLToPath } = await nodeModule<typeof import("node:url")>("url");
  const readNow = await assetReader(assets);
  checkSize(assets.wasm, statSync(new URL(assets.wasm.url)).size);
  const total = assets.wasm.size + assets.boot.size;
  report({ loaded: total, total });
  const boot = Promise.resolve(new Blob([readNow("boot")]).stream());
  return { indexURL: fileURLToPath(new URL(".", assets.wasm.url)), boot };
}

export const openSource = onNode ? diskSource : webSource;
