import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');
/** Azure's machines reach their own platform at this address, which lies in a public range. */
const AZURE_PLATFORM = '168.63.129.16';

const WORDS: Partial<Record<string, string>> = {
  loopback: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
  linkLocal: 'link-local',
};

/** `public`, or what else an IP address is. One that only carries an IPv4 address counts as that one. */
export function kindOfAddress(text: string): string {
  if (!ipaddr.isValid(text)) return 'malformed';
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv6) {
    if (address.match(NAT64)) return kindOfAddress(address.toByteArray().slice(-4).join('.'));
    if (address.range() === 'unicast' && !address.match(GLOBAL_IPV6)) return 'reserved';
  }
  if (address.toString() === AZURE_PLATFORM) return 'reserved';
  return address.range() === 'unicast' ? 'public' : (WORDS[address.range()] ?? 'reserved');
}

/** Why a target with no allowance may not be reached at this address, if it may not. */
export function objectionToAddress(address: string): string | undefined {
  const kind = kindOfAddress(address);
  if (kind === 'public') return undefined;
  return `${address} is a ${kind} address. An admin of the whole server can allow private addresses for this webhook.`;
}

/** The IP address in a URL, if it has one. Parsing has already rewritten forms such as `0x7f.1` and `2130706433`. */
export function addressIn({ hostname }: URL): string | undefined {
  const bare = hostname.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(bare) ? bare : undefined;
}
