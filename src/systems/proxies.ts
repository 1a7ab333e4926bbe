export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

const setting = (name: string) => process.env[name] ?? process.env[name.toUpperCase()] ?? '';

/** `undefined` when the environment names no proxy. */
export function proxiesOfEnvironment(): Proxies | undefined {
  const proxies = {
    httpProxy: setting('http_proxy'),
    httpsProxy: setting('https_proxy'),
    noProxy: setting('no_proxy'),
  };
  return proxies.httpProxy || proxies.httpsProxy ? proxies : undefined;
}
