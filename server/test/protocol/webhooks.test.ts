import { Refusal } from '../../src/protocol/refusal.js';
import { kindOfAddress } from '../../src/protocol/webhooks/address.js';
import { judgeReply, MOST_TRIES } from '../../src/protocol/webhooks/attempt.js';
import { slackMessage, wecomMessage } from '../../src/protocol/webhooks/chat.js';
import { webhookEventsOf } from '../../src/protocol/webhooks/events.js';
import { denyEvents, denyTargetUrl, readFormat, readTargetUrl } from '../../src/protocol/webhooks/target.js';
import { evolve, unbornCard } from '../../src/protocol/evolve.js';

const stamp = { actor: { id: 'a-token-id', name: 'lead', role: 'member' }, now: 0 };
const CARD = { ...unbornCard('SHOP', 12, stamp), version: 3, lane: 'done', title: 'Discounts' };

const told = (before, events, after = evolve(before, events, stamp)) =>
  webhookEventsOf({ before, after, events, ...stamp }, '1970-01-01T00:00:00.000Z', 'https://sluice.example/');
const typesOf = (...change) => told(...change).map(({ type }) => type);

describe('events', () => {
  const order = { id: 4, goal: 'land', by: stamp.actor, at: 0, setbacks: 0 };
  const queued = { ...CARD, delivery: { commit: 'c1', order } };
  const wait = { reason: 'delivery', on: 'checkout', message: 'The checkout has edits.', needsPerson: true };

  test('a delivery is told from the card, whatever changed it', () => {
    const pullRequest = { number: 7, url: 'https://forge.example/7', state: 'open', head: 'c1' };
    const landing = { commit: 'm1', method: 'hand', unproven: 'Stale.' };

    expect(typesOf(CARD, [], queued)).toEqual(['delivery.ready', 'delivery.queued']);
    expect(typesOf(queued, [], { ...queued, pullRequest })).toEqual(['delivery.published']);
    expect(typesOf(queued, [{ type: 'delivery_set_back' }])).toEqual([]);
    expect(typesOf(queued, [{ type: 'delivery_cancelled', why: 'Stopped.' }])).toEqual(['delivery.cancelled']);
    expect(typesOf(queued, [], CARD)).toEqual(['delivery.withdrawn']);
    expect(told(queued, [{ type: 'landed', commit: 'c1', landing }])).toMatchObject([
      { type: 'delivery.landed', data: { state: 'landed', commit: 'c1', landing: { commit: 'm1', proven: false } } },
    ]);
  });

  test('a person is called once for one wait, and never for one that ends by itself', () => {
    const waits = (change) => [{ type: 'delivery_waits', wait: { ...wait, ...change } }];
    const waiting = evolve(queued, waits(), stamp);

    expect(typesOf(queued, waits())).toEqual(['delivery.waiting', 'card.needs_person']);
    expect(typesOf(waiting, waits({ until: 5 }))).toEqual([]);
    expect(typesOf(waiting, [{ type: 'delivery_goes_on' }])).toEqual(['card.attended']);
    expect(typesOf(CARD, [{ type: 'attention_needed', attention: { reason: 'wip', message: 'Full.' } }])).toEqual([]);
  });

  test('a run is told without its token, and only if it started', () => {
    const holder = { id: 'a-run-id', name: 'dev-executor', role: 'run' };
    const run = { id: 'SHOP-12.1', lane: 'dev', specialist: 'dev-executor', state: 'queued', holder, inbox: ['Psst'] };
    const start = { type: 'run_started', runId: run.id, holder, tokenHash: 'a-hash', agent: 'codex' };

    expect(told({ ...CARD, run }, [start])).toEqual([
      {
        type: 'run.started',
        timestamp: '1970-01-01T00:00:00.000Z',
        data: {
          board: 'SHOP',
          card: {
            id: 'SHOP-12',
            title: 'Discounts',
            lane: 'done',
            version: 4,
            url: 'https://sluice.example/?board=SHOP&card=SHOP-12',
          },
          by: { name: 'lead', role: 'member' },
          message: 'dev-executor began in dev.',
          run: { id: 'SHOP-12.1', lane: 'dev', specialist: 'dev-executor', agent: 'codex' },
        },
      },
    ]);
    expect(typesOf({ ...CARD, run }, [{ type: 'run_ended', run, ending: 'stopped', message: null }])).toEqual([]);
  });
});

describe('chat messages', () => {
  const asking = (title, message) =>
    told({ ...CARD, title }, [{ type: 'attention_needed', attention: { reason: 'question', message } }])[0];

  test("other people's text mentions nobody, links nowhere and forges no line", () => {
    const hostile =
      '<!channel> <@U1> @all <https://a.example|*here*> <a href="x">\nhttps://b.example www.c.example &lt;';
    const { text, blocks, mrkdwn } = slackMessage(asking(hostile, hostile));
    const [headline, ...rest] = wecomMessage(asking(hostile, hostile)).text.content.split('\n');

    expect(blocks.map((block) => block.text)).toMatchObject([
      { type: 'mrkdwn', text: '*<https://sluice.example/?board=SHOP&amp;card=SHOP-12|SHOP-12 needs a person>*' },
      { type: 'plain_text' },
    ]);
    expect([mrkdwn, text.includes('&amp;lt;')]).toEqual([false, true]);
    expect([headline, rest.pop(), rest.length]).toEqual(['SHOP-12 needs a person', expect.stringMatching(/^https/), 2]);
    for (const shown of [text, blocks[1].text.text, ...rest]) expect(shown).not.toMatch(/[<>]|@\w|:\/\/|\.example/);
  });

  test('Chinese text is cut to the bytes that WeCom takes, and the link stays', () => {
    const { content } = wecomMessage(asking('结账'.repeat(200), '请看'.repeat(900))).text;
    expect(Buffer.byteLength(content)).toBeLessThanOrEqual(2048);
    expect(content.isWellFormed()).toBe(true);
    expect(content).toMatch(/结…\n请看.*…\nhttps:\S+SHOP-12$/u);
  });
});

describe('addresses', () => {
  test.each([
    ['public', '93.184.216.34 172.32.0.1 2606:4700::1111 ::ffff:93.184.216.34 64:ff9b::5db8:d822'],
    ['loopback', '127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 ::ffff:7f00:1 64:ff9b::7f00:1'],
    ['private', '10.0.0.1 172.16.0.1 192.168.1.1 100.100.100.200 fd00:ec2::254 ::ffff:a00:1'],
    ['link-local', '169.254.169.254 fe80::1 fe80::1%eth0 ::ffff:a9fe:a9fe'],
    [
      'reserved',
      '0.0.0.0 :: 224.0.0.1 255.255.255.255 198.18.0.1 168.63.129.16 ::7f00:1 2002:7f00:1:: 2001::1 ff02::1',
    ],
    ['malformed', 'example.com'],
  ])('%s: %s', (kind, addresses) => {
    expect(addresses.split(' ').filter((address) => kindOfAddress(address) !== kind)).toEqual([]);
  });

  test.each([
    '2130706433',
    '0x7f.1',
    '0177.0.0.1',
    '①②⑦.0.0.1',
    '[::ffff:10.0.0.1]',
    'a.LOCALHOST.',
    'a.example@10.1',
    '0',
  ])('https://%s needs an allowance', (host) => {
    const url = readTargetUrl(`https://${host}/`);
    expect(denyTargetUrl(url, 'standard', false).message).toMatch(/admin of the whole server/);
    expect(denyTargetUrl(url, 'standard', true)).toBeUndefined();
  });

  test('a target is a web address, in a format and with events that exist', () => {
    for (const text of ['file:///etc/passwd', 'example.com', 'https://', 'https://a.example/\r\nHost: b']) {
      expect(readTargetUrl(text)).toBeInstanceOf(Refusal);
    }
    const hosts = ['hooks.slack.com', 'qyapi.weixin.qq.com', 'hooks.slack.com.example'];
    expect(hosts.map((host) => readFormat(undefined, new URL(`https://${host}`)))).toEqual([
      'slack',
      'wecom',
      'standard',
    ]);
    expect(denyTargetUrl(new URL('http://chat.example'), 'slack', false).message).toMatch(/https/);
    expect(denyEvents(['*', 'run.*', 'card.moved'])).toBeUndefined();
    expect(denyEvents(['card.moved', 'cards.*']).message).toMatch(/no event "cards\.\*"/);
  });
});

describe('attempts', () => {
  const judge = (reply, more) =>
    judgeReply(reply, { format: 'standard', triesLeft: MOST_TRIES, now: 0, luck: 0, ...more });

  test('a message is tried eight times, over some 17 hours', () => {
    const times = [];
    for (let message = { triesLeft: MOST_TRIES, dueAt: 0 }; message.state !== 'failed';) {
      times.push(message.dueAt / 1000);
      ({ message } = judge({ error: 'Down.' }, { triesLeft: message.triesLeft, now: message.dueAt }));
    }
    expect(times).toEqual([0, 5, 65, 365, 2165, 9365, 27_365, 63_365]);
  });

  test.each([
    [503, 120_000, 120_000],
    [503, Infinity, 6 * 3_600_000],
    [429, undefined, 60_000],
    [500, undefined, null],
  ])('%i with Retry-After %s', (status, retryAfterMs, restsUntil) => {
    expect(judge({ status, retryAfterMs, body: '' })).toMatchObject({
      restsUntil,
      message: { dueAt: restsUntil ?? 5000 },
    });
  });

  test.each([
    ['{"errcode":0,"errmsg":"ok"}', { error: null, restsUntil: 3100, message: { state: 'sent' } }],
    ['{"errcode":45009}', { restsUntil: 60_000, message: { state: 'pending' } }],
    ['{"errcode":93000}', { isGone: true, message: { state: 'failed' } }],
    ['{"errcode":-1}', { isGone: false, message: { state: 'pending' } }],
    ['<html>', { message: { state: 'pending' } }],
  ])('WeCom answers 200 and %s', (body, verdict) => {
    expect(judge({ status: 200, body }, { format: 'wecom' })).toMatchObject(verdict);
  });
});
