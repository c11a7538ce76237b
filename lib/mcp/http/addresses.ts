import { BlockList, isIP } from 'node:net';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** A host or address with no brackets, IPv4 mapping, final dot or upper case. */
export function plainHost(host: string): string {
  return host
    .toLowerCase()
    .replace(/^\[|\]$|\.$/g, '')
    .replace(/^::ffff:(?=\d+\.)/, '');
}

export function isLoopback(host: string): boolean {
  const plain = plainHost(host);
  const family = isIP(plain);
  return family === 0 ? plain === 'localhost' : LOOPBACK.check(plain, family === 4 ? 'ipv4' : 'ipv6');
}
